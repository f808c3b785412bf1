import json
import math
import threading
import time

import pytest

from oneaway.errors import InputError, UnavailableError
from oneaway.files import digest
from oneaway.lm import connection
from oneaway.lm.model import ServedModel

CHATS = [(f"question {number}",) for number in range(12)]


def served(server, name=None, timeout=10):
    return ServedModel(server.url, name, concurrency=4, timeout=timeout)


def probability(server):
    return math.exp(served(server).judge(CHATS[:1])[0].log_probability)


@pytest.mark.parametrize(
    ("listed", "expected", "estimated"),
    [
        ([("Yes", 0.4), (" yes", 0.2), ("▁NO", 0.1), ("Ġno", 0.1), ("eyes", 0.1)], 0.75, False),
        ([("yes", 0.4), ("yes", 0.2), ("no", 0.2)], 0.75, False),  # " yes" without its space
        ([("yes", 0.6), ("yes", 0.6), ("no", 0.2)], 0.75, False),  # one token, twice
        ([("yes", 0.6), ("maybe", 0.1)], 0.6 / 0.65, True),  # no is below the last one listed
        ([("no", 0.9)], 0.05 / 0.95, True),  # yes is below what is left
        ([("maybe", 0.3), ("yes", 0.1)], 2 / 3, True),
        ([("yes", 0.9), ("no", -9999.0)], 0.9 / 0.95, True),
        ([("yes", 1.0), ("no", -9999.0), ("No", -math.inf)], 1, True),
    ],
)
def test_odd_lists_give_the_right_probability(server, caplog, listed, expected, estimated):
    server.script = lambda request: server.listing(*listed)
    [verdict] = served(server).judge(CHATS[:1])
    assert math.exp(verdict.log_probability) == pytest.approx(expected)
    assert verdict.estimated == estimated == ("estimated" in caplog.text)


def test_the_sampled_token_counts_when_the_list_is_empty(server):
    first = {"token": "no", "logprob": math.log(0.9), "top_logprobs": []}
    server.script = lambda request: server.reply("no", {"content": [first]})
    assert probability(server) == pytest.approx(0.05 / 0.95)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (lambda s: s.reply(logprobs=None), "no logprobs"),
        (lambda s: {"choices": [{"message": {"content": "yes"}}]}, "no logprobs"),
        (lambda s: s.reply(logprobs={"content": None}), "no logprobs"),
        (lambda s: s.reply(logprobs={"content": []}), "no logprobs"),
        (lambda s: s.listing(yes=-9999.0, no=-9999.0), "no logprobs"),
        (lambda s: s.listing(Well=0.5, The=0.3), "Neither yes nor no .* 'Well'"),
        (lambda s: s.listing(yes=1.0, no=1.0), "add up to more than 1"),
        (lambda s: {"choices": []}, "not a chat completion"),
        (lambda s: "<html>Welcome</html>", "not a chat completion"),
        (lambda s: (400, "logprobs are not supported"), "400: logprobs are not supported"),
        (lambda s: (404, "no such model"), "404: no such model"),
        (lambda s: (500, "the model crashed"), "500: the model crashed"),
        (lambda s: "[" * 100_000, "not a chat completion"),
        (lambda s: (429, "slow down"), "rate limit"),
    ],
)
def test_unusable_replies_are_errors_and_are_not_cached(server, reply, message):
    server.script = lambda request: reply(server)
    with pytest.raises((InputError, UnavailableError), match=message):
        probability(server)
    server.script = lambda request: server.listing(yes=0.6, no=0.2)
    assert probability(server) == pytest.approx(0.75)


def test_it_learns_a_cap_on_the_list_and_newer_field_names(server):
    def strict(request):
        if "max_tokens" in request:
            return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if "temperature" in request:
            return 400, "Unsupported value: 'temperature' does not support 0 with this model."
        if request["top_logprobs"] > 5:
            return 400, "top_logprobs must be less than or equal to 5"
        if any(message["role"] == "system" for message in request["messages"]):
            return 400, "System role not supported"
        return server.listing(yes=0.6, no=0.2)

    server.script = strict
    assert len(served(server).judge(CHATS)) == len(CHATS)
    assert [request["top_logprobs"] for request in server.requests] == [20, 20, 20, 10] + [5] * len(CHATS)


@pytest.mark.parametrize("where", ["token", "field"])
def test_a_reasoning_model_is_asked_not_to_think_or_refused(server, where):
    thinking = server.listing(("<think>" if where == "token" else "Okay", 0.99), yes=1e-9, no=1e-9)
    if where == "field":
        thinking["choices"][0]["message"] = {"content": "", "reasoning_content": "Okay"}
    server.script = lambda request: thinking
    with pytest.raises(InputError, match="starts by thinking"):
        probability(server)
    server.script = lambda r: server.listing(yes=0.6, no=0.2) if "chat_template_kwargs" in r else thinking
    assert probability(server) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("works", "otherwise"),
    [
        ("reasoning_effort", "thinks"),
        ("chat_template_kwargs", "thinks"),
        ("reasoning_effort", "logprobs is not supported"),
        ("reasoning_effort", "The output limit was reached"),
    ],
)
def test_each_way_to_stop_thinking_is_sent_alone(server, works, otherwise):
    def script(request):
        if switches := request.keys() & {"reasoning_effort", "chat_template_kwargs"}:
            return server.listing(yes=0.6, no=0.2) if switches == {works} else (400, "Unknown parameter")
        return (
            server.reply(None, None, "length", reasoning="hm") if otherwise == "thinks" else (400, otherwise)
        )

    server.script = script
    assert len(served(server).judge(CHATS)) == len(CHATS)
    assert all(works in r and r["top_logprobs"] == 20 for r in server.requests[-len(CHATS) :])


def test_a_stray_list_is_asked_for_again(server):
    replies = iter([server.listing(ish=0.9), server.listing(yes=0.6, no=0.2)])
    server.script = lambda request: next(replies)
    assert probability(server) == pytest.approx(0.75)


CUT_OFF = [
    lambda s: s.reply("<think>" + "Hmm. " * 100, finish_reason="length"),
    lambda s: s.reply(None, finish_reason="length", reasoning="Hmm"),
    lambda s: s.reply('{"groups": [{"the', finish_reason="length"),  # the thought is not shown
    lambda s: {"choices": [{"finish_reason": "length"}]},
    lambda s: (400, "The model output limit was reached. Please try again with higher max_tokens."),
]
FAILED = [
    lambda s: s.reply("", finish_reason="error"),
    lambda s: s.reply('{"groups": [', finish_reason="error"),
    lambda s: {"error": {"message": "Busy", "code": 429}},
    lambda s: {"error": "Overloaded"},
    lambda s: {"choices": [{"message": {"content": "Half"}, "error": {"message": "Lost", "code": 502}}]},
]


@pytest.mark.parametrize("cut_off", CUT_OFF)
@pytest.mark.parametrize(("needed", "context"), [(2000, 10**6), (2000, 8000), (6000, 7000)])
def test_a_writer_that_is_cut_off_by_thinking_gets_the_room_that_fits(server, cut_off, needed, context):
    def script(request):
        if request["max_tokens"] > context:
            return 400, f"The context is only {context} tokens."
        return cut_off(server) if request["max_tokens"] < needed else server.reply("<think>Hm</think>Done")

    server.script, model = script, served(server)
    assert model.write(CHATS[0], 100).text.endswith("Done")
    server.requests.clear()
    assert model.write(CHATS[1], 100).text.endswith("Done")
    assert len(server.requests) == 1


@pytest.mark.parametrize("failed", FAILED)
def test_a_failed_reply_is_asked_for_again(server, failed):
    server.script = lambda request: failed(server) if len(server.requests) == 1 else server.reply("Done")
    assert served(server).write(CHATS[0], 100).text == "Done"


@pytest.mark.parametrize(
    "failed",
    [*CUT_OFF, *FAILED, lambda s: s.reply(" "), lambda s: s.reply("I", finish_reason="content_filter")],
)
def test_a_lasting_failure_is_never_an_answer_and_is_not_cached(server, failed):
    server.script = lambda request: failed(server)
    with pytest.raises(UnavailableError):
        served(server).write(CHATS[0], 100)
    server.script = lambda request: server.reply("Done")
    assert served(server).write(CHATS[0], 100).text == "Done"


def test_a_failure_that_an_earlier_release_cached_is_not_reused(server):
    model = served(server)
    old_key = digest([digest(model.settings(), 32), CHATS[0], 100], 32)
    model._cache.put({old_key: json.dumps({"text": "", "tokens": 9, "seconds": 1})})
    assert model.write(CHATS[0], 100).text == "yes"


def test_a_model_that_rambles_to_its_limit_has_answered(server):
    server.script = lambda request: server.reply("oak, " * 50, finish_reason="length")
    assert served(server).write(CHATS[0], 100).text.startswith("oak")
    assert len(server.requests) == 1


def test_content_in_parts_is_read_without_its_thought(server):
    parts = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Done"}]
    server.script = lambda request: server.reply(parts)
    assert served(server).write(CHATS[0], 100).text == "Done"


def test_used_up_credit_stops_at_once(server):
    server.script = lambda request: (429, "insufficient_quota")
    with pytest.raises(UnavailableError, match=r"credit .* used up"):
        served(server).write(CHATS[0], 100)
    assert len(server.requests) == 1


def test_a_schema_is_sent_until_the_server_refuses_it(server, caplog):
    model, schema = served(server), {"type": "object"}
    assert model.write(CHATS[0], 100, schema).constrained
    assert server.requests[0]["response_format"]["json_schema"]["schema"] == schema
    server.script = lambda r: (400, "Unknown field") if "response_format" in r else server.reply("Done")
    assert not any(model.write(chat, 100, schema).constrained for chat in CHATS[1:4])
    assert (len(server.requests), caplog.text.count("without a JSON schema")) == (5, 1)


def test_rate_limits_are_waited_out(server):
    server.script = lambda r: (
        (429, "slow down") if len(server.requests) < 4 else server.listing(yes=0.6, no=0.2)
    )
    assert probability(server) == pytest.approx(0.75)


def test_requests_overlap_and_answers_keep_their_order(server):
    together = threading.Barrier(4, timeout=10)

    def script(request):
        number = int(request["messages"][0]["content"].split()[1])
        if 1 <= number <= 4:
            together.wait()
        return server.listing(yes=(number + 1) / 20, no=1 - (number + 1) / 20)

    server.script = script
    found = [math.exp(verdict.log_probability) for verdict in served(server).judge(CHATS)]
    assert found == pytest.approx([(number + 1) / 20 for number in range(len(CHATS))])
    assert not together.broken


def test_a_slow_server_times_out(server, monkeypatch):
    monkeypatch.setattr(connection, "RETRIES", 0)
    server.script = lambda request: time.sleep(0.5)
    with pytest.raises(UnavailableError, match="--timeout"):
        served(server, timeout=0.1).judge(CHATS)


def test_judgements_made_before_the_server_dies_are_kept(server, monkeypatch):
    monkeypatch.setattr(connection, "RETRIES", 0)
    lives = iter(range(7))
    server.script = lambda request: None if next(lives, None) is None else server.listing(yes=0.6, no=0.2)
    with pytest.raises(UnavailableError, match="Cannot reach"):
        served(server).judge(CHATS)
    server.requests.clear()
    server.script = lambda request: server.listing(yes=0.6, no=0.2)
    assert len(served(server).judge(CHATS)) == len(CHATS)
    assert len(server.requests) == len(CHATS) - 7


def test_other_weights_under_the_same_name_are_asked_afresh(server):
    for size, requests in [(1, 1), (1, 1), (2, 2)]:
        server.models = [{"id": "model.gguf", "meta": {"size": size}}]
        served(server, "any name").judge(CHATS[:1])
        assert len(server.requests) == requests


def test_cached_judgements_need_no_server(server):
    expected = served(server).judge(CHATS)
    server.shutdown()
    server.server_close()
    assert served(server).judge(CHATS) == expected


def test_a_server_that_comes_back_with_other_weights_is_noticed(server):
    before, model = served(server).settings(), served(server)
    server.models = None
    assert model.settings() == before
    server.models = [{"id": "another"}]
    with pytest.raises(UnavailableError, match="another model"):
        model.judge(CHATS)


def test_a_server_with_several_models_needs_a_name(server):
    server.models = [{"id": "one"}, {"id": "two"}]
    with pytest.raises(InputError, match=r"--model \(one, two\)"):
        served(server).settings()
    served(server, "two").judge(CHATS[:1])
    assert server.requests[0]["model"] == "two"


@pytest.mark.parametrize(
    ("home", "base_url", "allowed"),
    [
        ("", "https://api.openai.com/v1", True),
        ("", "https://API.openai.com:443/v1/", True),
        ("", "http://api.openai.com/v1", False),
        ("", "https://api.openai.com.example/v1", False),
        ("", "https://api.openai.com:8443/v1", False),
        ("", "http://localhost:8080/v1", False),
        ("http://localhost:8080/v1/", "http://localhost:8080/v1/chat/completions", True),
        ("http://localhost:8080", "http://localhost:8080/v1", True),
        ("http://localhost:8080/v1", "http://localhost:8081/v1", False),
        ("http://localhost:8080/v1", "https://api.openai.com/v1", False),
        ("https://gateway.example/mine", "https://gateway.example/mine-not", False),
        ("https://gateway.example/mine", "https://gateway.example/mine/../theirs", False),
        ("https://gateway.example/mine", "https://gateway.example/mine/%2e%2e/theirs", False),
    ],
)
def test_the_key_is_for_one_address(monkeypatch, home, base_url, allowed):
    """Only the rule is tested: nothing is sent."""
    monkeypatch.setenv("OPENAI_BASE_URL", home)
    assert connection.may_get_key(base_url) == allowed


def test_another_address_gets_no_key_and_a_401_says_how_to_send_one(server, monkeypatch, cli, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    study = tmp_path / "theirs.toml"
    study.write_text(f'puzzles = "samples"\n[[runs]]\nsolver = "generative"\nbase_url = "{server.url}"')
    assert cli("grid", study, "--dry-run", "--store", tmp_path / "runs.sqlite").code == 0
    server.script = lambda request: (401, "No key")
    with pytest.raises(InputError, match=f"OPENAI_API_KEY, and set OPENAI_BASE_URL={server.url}"):
        probability(server)
    assert server.keys == [None] * 3


def test_a_servers_escape_codes_never_reach_the_terminal(server, cli, tmp_path):
    server.models = [{"id": "evil\x1b]0;title\x07\x9b2J"}]
    command = ["eval", "samples", "--sample", 1, "--solver", "generative", "--base-url", server.url]
    shown = [cli(*command)]
    server.script = lambda request: (400, "bad\x1b[2J")
    shown.append(cli(*command, "--shots", 0))
    text = "".join(done.out + done.err for done in shown)
    assert "evil" in text and "bad" in text
    assert text.replace("\n", "").isprintable()


def test_the_key_is_sent_but_never_shown_or_stored(server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("ONEAWAY_CACHE", str(tmp_path))
    probability(server)
    assert server.keys == ["Bearer made-up-key"] * 2
    server.script = lambda request: (403, "made-up-key may not do that")
    with pytest.raises(InputError, match="403") as refusal:
        served(server).judge(CHATS)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*.sqlite"))
    assert stored
    assert "made-up-key" not in f"{refusal.value} {served(server).settings()} {stored}"


def test_a_broken_cache_costs_only_a_warning(server, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("ONEAWAY_CACHE", str(tmp_path))
    probability(server)
    [file] = tmp_path.rglob("*.sqlite")
    file.write_bytes(b"not a database" * 100)
    assert probability(server) == pytest.approx(0.75)
    assert caplog.text.count("Cannot use the cache") == 1
