import streamlit as st

from linclf.ui import state, view
from linclf.ui.controls import Controls

controls = Controls(state.current("true-boundary"))
with st.sidebar:
    st.subheader("Data")
    controls("n", "noise")
    controls("true1", "true2", "trueb")
view.compare("True boundary", controls)
