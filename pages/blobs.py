from linclf.lab.settings import Blobs
from linclf.ui import view

view.compare(Blobs)
