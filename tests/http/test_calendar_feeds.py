from http.server import BaseHTTPRequestHandler, HTTPServer

from zhongshu.connectors.calendar.feeds import polling


def calendar(*titles):
    events = (f"BEGIN:VEVENT\nUID:{t}\nSUMMARY:{t}\nDTSTART:20260317T020000Z\nEND:VEVENT\n" for t in titles)
    return f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR\n".encode()


def test_each_poll_adds_what_is_new_and_a_failed_one_costs_nothing(make_team, monkeypatch, caplog):
    bodies = [calendar("Review"), b"Please sign in", calendar("Review", "Retro"), calendar()]

    class Feed(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(bodies.pop(0))

    with HTTPServer(("127.0.0.1", 0), Feed) as feed:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("ZHONGSHU_CALENDARS", f"http://127.0.0.1:{feed.server_port}/private-key.ics")
        team, feed.timeout = make_team(), 30
        with polling(team.zs, every=0.01):
            for _ in range(len(bodies)):
                feed.handle_request()
    stored = [(fact.text.split()[0], fact.principal) for fact in team.zs.facts()]
    assert stored == [("Review", "source:calendar"), ("Retro", "source:calendar")]
    assert "feed 1: that address gives no calendar" in caplog.text and "private-key" not in caplog.text
