import streamlit as st

from linclf.ui import state, studies
from linclf.ui.controls import Controls

controls = Controls(state.current("experiments"), also={"size": "quick"})
with st.sidebar:
    controls("study")
    st.subheader("Learners")
    if controls.state.values["study"] == "dimension":
        controls.learner("solo")
    else:
        controls.learners()
    controls("seed")
studies.show(controls)
