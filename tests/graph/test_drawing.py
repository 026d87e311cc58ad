from pathlib import Path


def test_the_docs_show_the_compiled_graph(team):
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert team.zs.graph().get_graph().draw_mermaid(with_styles=False) in page
