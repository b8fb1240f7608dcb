import re

from tests.support.talk import assert_table_shows_game, only, refusal


def reboot(board):
    board.ok("sim cut 0")
    board.send("version")


def listed(board):
    rows = [line.split(" | ") for line in only("setting", board.ok("settings"))]
    return {row[0].split()[0]: (row[0].split(" ", 1)[1], *row[1:]) for row in rows}


def test_set_is_stored_use_is_not_and_unset_restores_the_default(bare):
    for line in ("SET Level 3", "set Book OFF", "use movetime 77", "set hash 8", "unset hash"):
        bare.ok(line)
    keys = ("level", "book", "movetime", "hash")
    assert [bare.value(f"get {key}") for key in keys] == ["3", "off", "77", "auto"]
    reboot(bare)
    assert [bare.value(f"get {key}") for key in keys] == ["3", "off", "3000", "auto"]


def test_a_bad_setting_gets_one_error_and_changes_nothing(machine):
    before = listed(machine)
    bad = ["level 0", "level 11", "level 2.5", "level 1_0", "level ten", "hash -1", "book maybe"]
    bad += ["profile ../x", "nothing 1", "speed nan", "speed 1e99", "speed .", "echo 2"]
    bad += ["magnet_pin 2", "uart 2"]
    assert {refusal(machine, "set " + pair) for pair in bad} == {"setting"}
    assert listed(machine) == before
    machine.ok("e4")
    assert_table_shows_game(machine)


def test_every_setting_is_listed_with_its_range_and_takes_its_own_value(machine):
    rows = listed(machine)
    assert rows["level"] == ("10", "1 to 10", "default", "playing strength; 10 is the strongest")
    assert (rows["profile"][2], rows["magnet_pin"][2]) == ("user", "profile")
    for key, (value, *_) in list(rows.items())[::4]:
        if key != "echo":
            machine.ok(f"stage {key} {value}")
    machine.ok("stage apply")
    assert [row[0] for row in listed(machine).values()] == [row[0] for row in rows.values()]


def test_staged_settings_apply_together_or_not_at_all(machine):
    magnet, lift = machine.value("get magnet_pin"), machine.value("get lift_pin")
    machine.ok("stage level 4")
    machine.ok(f"stage magnet_pin {lift}")
    assert refusal(machine, "stage apply") == "setting"
    assert machine.value("get level") == "10"
    for line in (f"stage magnet_pin {lift}", f"stage lift_pin {magnet}", "stage apply"):
        machine.ok(line)
    assert machine.value("get magnet_pin") == lift


def test_a_machines_settings_stay_with_its_profile(machine):
    machine.ok("set speed 60")
    machine.ok("set profile none")
    assert refusal(machine, "get speed") == "setting"
    machine.ok("set profile corexy")
    assert machine.value("get speed") == "150"
    machine.ok("set profile cornell")
    assert machine.value("get speed") == "60"


def test_a_machine_setting_acts_at_once_and_needs_no_new_home(machine):
    machine.ok("new manual")
    seconds = []
    for speed in (80, 20):
        machine.ok(f"set speed {speed}")
        start = machine.report().seconds
        machine.ok("e4")
        machine.ok("undo")
        seconds.append(machine.report().seconds - start)
    assert seconds[1] > seconds[0] + 3
    assert_table_shows_game(machine)


def test_the_manual_lists_every_setting_of_the_game(bare, request):
    manual = (request.config.rootpath / "docs/play/settings.md").read_text()
    assert set(listed(bare)) <= set(re.findall(r"`(\w+)`", manual))
