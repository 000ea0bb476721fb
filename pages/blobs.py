import streamlit as st

from linclf.ui import state, view
from linclf.ui.controls import Controls

controls = Controls(state.current("blobs"))
with st.sidebar:
    st.subheader("Data")
    controls("n")
    controls("spread", "noise")
    with st.expander("Means"):
        controls("plus1", "plus2")
        controls("minus1", "minus2")
view.compare("Gaussian blobs", controls)
