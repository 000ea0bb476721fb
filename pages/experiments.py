from linclf.ui import studies

studies.show()
