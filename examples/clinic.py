"""A clinic's front desk, on an unchanged core: its own event source, its own actions, its own agent.

python examples/clinic.py openai:MODEL
"""

import sys
import tempfile
from pathlib import Path

from langchain.agents import create_agent
from langchain.chat_models import init_chat_model

from zhongshu import Zhongshu
from zhongshu.interfaces.langchain import ZhongshuMiddleware, zhongshu_tools

SLOTS = {"Tuesday 10:00": None, "Tuesday 14:30": None}


def from_lab(order):
    """The laboratory's record, as an event. A sample that is late gets chased."""
    status = "done" if order["ready"] else "waiting"
    return {
        "id": f"{order['number']}:{status}",
        "text": f"{order['test']} for {order['patient']}",
        "data": {"status": status, "refs": [order["number"]], "who": "lab", "due": order.get("promised")},
    }


def free_slots() -> list[str]:
    """The appointments that are still free."""
    return [slot for slot, patient in SLOTS.items() if patient is None]


def book(slot: str, patient: str) -> str:
    """Book a free appointment for a patient."""
    if slot not in free_slots():
        return f"{slot} is not free"
    SLOTS[slot] = patient
    return f"{patient} is booked for {slot}"


def front_desk(zs, model):
    zs.register_source("lab", from_lab)
    zs.register_tool(free_slots, risk="low")
    zs.register_tool(book, risk="high")  # a commitment to an outsider: the doctor approves each one
    return create_agent(
        model,
        zhongshu_tools(zs, name="front desk"),
        system_prompt="You help the receptionists of a small clinic.",
        middleware=[ZhongshuMiddleware(zs, user=lambda context: context["staff"], channel="desk")],
    )


def main(model):
    with (
        tempfile.TemporaryDirectory() as folder,
        Zhongshu(Path(folder, "z.db"), "Dr Okafor", model=model) as zs,
    ):
        desk = front_desk(zs, model)
        zs.remember("Patients fast for eight hours before a blood panel")
        zs.receive("lab", {"number": "LAB-41", "test": "Blood panel", "patient": "Mr Reyes", "ready": False})
        for words in ("Is the blood panel for Mr Reyes back?", "Please book Mr Reyes for Tuesday 10:00."):
            answer = desk.invoke({"messages": [("user", words)]}, context={"staff": "Mia"})
            print(f"Mia: {words}\nDesk: {answer['messages'][-1].text}")
        for card in zs.inbox():
            print(f"Waiting for Dr Okafor: {card.summary}")


if __name__ == "__main__":
    main(init_chat_model(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__))
