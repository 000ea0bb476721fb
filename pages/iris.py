from linclf.lab.settings import Iris
from linclf.ui import view

view.compare(Iris)
