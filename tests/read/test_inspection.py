from PIL import Image

from tests.standins.pages import page
from tests.standins.web import Reply

APP = page(
    """<h1>My app</h1><img src="/missing.png">
    <canvas id="flat" width="200" height="200" style="position:fixed;left:0;top:300px"></canvas>
    <canvas id="deep" width="100" height="200" style="position:fixed;left:250px;top:300px"></canvas>
    <script>
      console.warn("careful", 3, {a: 1});
      Object.assign(flat.getContext("2d"), {fillStyle: "#f00"}).fillRect(0, 0, 200, 200);
      const gl = deep.getContext("webgl"); gl.clearColor(0, 0, 1, 1); gl.clear(gl.COLOR_BUFFER_BIT);
      throw new Error("broken");
    </script>""",
    head='<meta name="viewport" content="width=device-width">',
)


def test_a_local_app_is_reported_and_drawn(tool, loopback, tmp_path):
    loopback[f"{loopback.origin}/"] = APP
    shot = tmp_path / "new" / "shot.png"
    seen = tool("inspect", loopback.origin, "--mobile", "--out", shot, "--eval", "[innerWidth, navigator.userAgent]")
    assert seen["console"] == [{"level": "warning", "text": "careful 3 {a: 1}"}]
    assert [error.splitlines()[0] for error in seen["pageErrors"]] == ["Error: broken"]
    assert seen["networkErrors"] == [{"url": f"{loopback.origin}/missing.png", "status": 404}]
    assert seen["evalResult"][0] == 390 and "Mobile" in seen["evalResult"][1]
    assert seen["bodyPreview"].strip() == "My app"
    with Image.open(shot).convert("RGB") as image:
        assert (image.size, image.getpixel((100, 400)), image.getpixel((300, 400))) == (
            (390, 844),
            (255, 0, 0),
            (0, 0, 255),
        )


def test_stored_cookies_are_used_only_when_asked_for_and_are_never_printed(tool, loopback):
    loopback[f"{loopback.origin}/in"] = Reply(page("In."), headers={"Set-Cookie": "app=app-secret-1; Max-Age=60"})
    loopback[f"{loopback.origin}/"] = lambda request: page("Welcome." if "app=" in request.cookies else "Stranger.")
    tool.fetch(f"{loopback.origin}/in", "--allow-private")
    assert tool("inspect", loopback.origin)["bodyPreview"] == "Stranger."
    seen = tool("inspect", loopback.origin, "--signed-in", "--eval", "document.cookie")
    assert (seen["bodyPreview"], seen["evalResult"]) == ("Welcome.", "app=[cookie]")
    assert tool("inspect", "https://site.example/", "--signed-in", "--eval", "1")["status"] == "usage"


def test_only_the_typed_loopback_origin_is_allowed(web, tool, loopback):
    loopback[f"{loopback.origin}/"] = page(f'App.<script src="{web.origin}/other.js"></script>')
    seen = tool("inspect", loopback.origin, "--eval", "nope")
    assert "--allow-private" in seen["networkErrors"][0]["error"] and not web.requests(web.origin)
    assert "ReferenceError" in seen["evalError"]
