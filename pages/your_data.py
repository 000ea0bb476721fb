from linclf.ui import own_data

own_data.compare()
