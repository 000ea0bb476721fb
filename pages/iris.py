import streamlit as st

from linclf.ui import state, view
from linclf.ui.controls import Controls

controls = Controls(state.current("iris"))
with st.sidebar:
    st.subheader("Data")
    controls("plus", "minus")
    controls("x1")
    controls("x2")
view.compare("Iris", controls)
