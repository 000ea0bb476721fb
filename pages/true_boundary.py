from linclf.lab.settings import TrueBoundary
from linclf.ui import view

view.compare(TrueBoundary)
