import streamlit as st

from linclf.lab.studies import PLANS
from linclf.ui import state, studies
from linclf.ui.controls import Controls

controls = Controls(state.current("experiments"), also={"size": "quick"})
with st.sidebar:
    controls("study")
    st.subheader("Learners")
    plan = PLANS[controls.state.values["study"]]
    if len(plan.slots) == 1:
        controls.learner(plan.slots[0])
    else:
        controls.learners(hidden=plan.sets)
    controls("seed")
studies.show(controls)
