import streamlit as st

from linclf.ui import own_data, state, upload
from linclf.ui.controls import Controls

controls = Controls(state.current("your-data"))
with st.sidebar:
    st.subheader("Data")
    file = upload.choose_file(controls.state)
    upload.choose_columns(controls.state, file)
    controls("held")
    controls.training()
own_data.compare(controls, file)
