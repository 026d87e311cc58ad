"""What a lead sees after she tidies an imported week."""

from tests.support import at
from zhongshu.state.commands.items import RenameItem


def test_a_misread_date_that_is_mended_is_no_slip_and_a_later_move_is_one(team):
    item = team.read_as("promise", "Sam", "I'll send the deck on Tuesday").outcomes[0].item
    team.zs.reschedule(item, "Thursday", misread=True)
    assert team.zs.report().slipped == ()

    team.zs.reschedule(item, "Friday")
    assert [one.was_due for one in team.zs.report().slipped] == [at("03-19 18:00")]


def test_a_delivery_confirmed_days_later_keeps_its_own_day(team):
    item = team.read_as("promise", "Sam", "I'll send the deck by Friday").outcomes[0].item
    team.read_as("done", "Sam", "it is in the folder", "03-17 15:00", item=item, confidence=0.6)
    team.now = at("03-20 11:00")
    team.zs.close_item(item)
    assert [one.touched_at for one in team.zs.report().done] == [at("03-17 15:00")]


def test_a_waiting_nudge_takes_its_items_new_title(team):
    item = team.read_as("promise", "Sam", "I'll send it on Tuesday", title="Send it").outcomes[0].item
    team.tick("03-17 18:01")
    team.zs.run(RenameItem(item, "Send the venue shortlist"))
    (card,) = team.zs.inbox()
    assert "venue shortlist" in card.summary

    team.zs.approve(card.id)
    assert "venue shortlist" in team.sent_of("nudge")[0].text
