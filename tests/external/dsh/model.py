"""A scripted model for real DSH. A step is `(tool, arguments)`, or a function of the results so far that gives one."""

import json

from tests.standins.web import Reply


def scripted(steps, results):
    """The route for /chat/completions. `results` fills with what the model is shown for each step."""

    def answer(request):
        body = json.loads(request.body)
        delta, reason = {"content": "Done."}, "stop"
        if body.get("tools"):  # the request for a session title has none
            results[:] = [message["content"] for message in body["messages"] if message["role"] == "tool"]
            if len(results) < len(steps):
                step = steps[len(results)]
                name, arguments = step(results) if callable(step) else step
                function = {"name": name, "arguments": json.dumps(arguments)}
                call = {"index": 0, "id": f"call_{len(results)}", "type": "function", "function": function}
                delta, reason = {"tool_calls": [call]}, "tool_calls"
        chunks = [
            {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            {
                "choices": [{"index": 0, "delta": {}, "finish_reason": reason}],
                "usage": {"prompt_tokens": 1, "completion_tokens": 1},
            },
        ]
        events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
        return Reply(events, content_type="text/event-stream")

    return answer
