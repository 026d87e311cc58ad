from langchain_core.messages import AIMessage, ToolMessage

from tests.support import ScriptedModel


def test_the_model_is_told_what_binds_and_a_forbidden_tool_call_waits(make_team):
    def script(messages):
        if isinstance(messages[-1], ToolMessage):
            return "Asked."
        return AIMessage("", tool_calls=[{"name": "restart", "args": {"service": "gateway"}, "id": "1"}])

    def restart(service: str) -> str:
        """Restart a service."""
        restarted.append(service)
        return "done"

    restarted, model = [], ScriptedModel(script=script)
    team = make_team(model=model)
    team.zs.register_tool(restart, risk="low")
    ban = team.zs.propose_decision("Never restart the gateway on Mondays")
    team.zs.approve(ban.approval)
    team.read_as("lookup", "Sam", "zhongshu, restart the gateway")
    [card] = team.zs.inbox()
    assert any(ban.statement in prompt for prompt in model.prompts)
    assert (restarted, ban.id in card.summary) == ([], True)
    team.zs.approve(card.id)
    assert restarted == ["gateway"]
