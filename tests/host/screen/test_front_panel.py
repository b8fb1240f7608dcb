from textual.app import App

from mcuchess.screen.front_panel import FrontPanel


async def test_it_stays_hidden_until_the_simulator_tells_of_a_display_or_lights():
    app, plate = App(), FrontPanel()
    async with app.run_test():
        await app.mount(plate)
        plate.hear("note event display |no|")
        assert not plate.display
        plate.hear("event display |White: your move|[b]OK: menu     |")
        plate.hear("event leds a8=000010 h1=00ff00")
        rows = plate.shown.plain.splitlines()
        assert plate.display and plate.rows == len(rows) + 1
        assert rows[0] == "White: your move ● · · · · · · · "
        assert rows[1].startswith("[b]OK: menu") and rows[7].endswith("· ● ")
        assert "#0000ff" in [str(span.style) for span in plate.shown.spans]
