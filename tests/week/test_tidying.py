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


def test_a_yes_to_is_it_done_closes_it_as_done_whoever_has_it_by_then(team):
    item = team.read_as("promise", "Sam", "I'll send the deck by Friday").outcomes[0].item
    team.read_as("chat", "Mei", "morning")
    team.read_as("done", "Sam", "it is in the folder", item=item, confidence=0.6)
    team.tick("03-17 09:00")
    team.zs.go_on_leave("Friday", "Sam", cover="Mei")
    team.zs.approve(next(card.id for card in team.zs.inbox() if card.kind == "question"))
    assert team.zs.item(item).state == "done"


def test_a_sheet_claims_no_nudge_that_still_waits(team):
    team.read_as("promise", "Sam", "I'll send the deck")
    team.tick("03-19 18:00")
    assert b"nudge due" in team.zs.sheet("csv") and not team.sent_of("nudge")


def test_undo_on_the_item_that_was_kept_takes_back_the_whole_merge(team):
    kept, other = (
        team.read_as("promise", "Sam", f"I'll send the {x}").outcomes[0].item for x in ("deck", "map")
    )
    team.zs.merge(kept, [other])
    team.zs.undo(kept)
    assert team.zs.item(other).is_open
