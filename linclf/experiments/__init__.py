"""Published experiments, run on the library's own learners. Each function returns a `Study`."""

from linclf.experiments.dimension import angle_error, samples_against_dimension, slopes
from linclf.experiments.noise import aggressiveness, instance_noise, label_noise, stream_length
from linclf.experiments.study import Study

__all__ = [
    "Study",
    "aggressiveness",
    "angle_error",
    "instance_noise",
    "label_noise",
    "samples_against_dimension",
    "slopes",
    "stream_length",
]
