"""Every way out ends with the coils off."""

import sys
import time

import machine
from base.errors import Refused
from bench import assemble, build, idle, run
from checks import equal, heap_locked, raises
from hardware import watchdog
from machine import Pin
from machines import values
from motion import handover

LIFT, MAGNET, ESTOP, BUTTON, BUZZER, LAMP = 6, 7, 19, 20, 21, 22


def coils():
    return machine.level(LIFT), machine.level(MAGNET)


def carrying(**changes):
    """A Cornell machine in mid-travel with a piece, and the task that moves it."""
    gantry = build("cornell", **changes)
    run(gantry, gantry.pick())
    task = gantry.travel([(300, 300)])
    run(gantry, task, 600)
    return gantry, task


def stands_still(gantry):
    before = gantry.carriage.motors.counts()
    time.sleep_ms(100)
    return gantry.carriage.motors.counts() == before


def test_the_solenoid_pulls_before_any_step_and_then_holds():
    gantry = build("cornell")
    task = gantry.travel([(50, 0)])
    run(gantry, task, 150)
    equal((coils(), gantry.carriage.motors.counts()), ((1, 0), [0, 0]))
    run(gantry, task)
    assert abs(machine.level(LIFT) - 0.4) < 0.001
    run(gantry, gantry.rest())
    equal((coils(), gantry.moving), ((0, 0), False))


def test_the_carriage_sets_off_while_the_magnet_cools():
    gantry = build("cornell", travel_speed=170, travel_acceleration=1200)
    gantry.grip.coils[0].heat = 0.6
    assert run(gantry, gantry.travel([(50, 0)], True)) < 700
    equal(gantry.said, [])
    assert run(gantry, gantry.pick()) > 30_000
    assert gantry.said[0].startswith("note heat the magnet")
    gantry.close()


def test_nothing_moves_until_the_magnet_has_let_go():
    for profile in ("cornell", "corexy"):
        gantry = build(profile, magnet_seconds=1)
        run(gantry, gantry.pick())
        assert run(gantry, gantry.release()) < 10
        task = gantry.travel([(50, 0)])
        run(gantry, task, 950)
        equal((gantry.moving, gantry.carriage.motors.counts()), (False, [0, 0]))
        run(gantry, task, 100)
        assert gantry.moving
        task.close()
        gantry.close()


def test_inverted_coils_are_high_when_off():
    _, task = carrying(lift_pin="!6", magnet_pin="!7", magnet_hold=100)
    assert abs(machine.level(LIFT) - 0.6) < 0.001 and machine.level(MAGNET) == 0
    task.close()
    equal(coils(), (1, 1))


def test_halt_close_and_an_exception_each_stop_everything():
    def throw(gantry, task):
        with raises(KeyboardInterrupt):
            task.throw(KeyboardInterrupt())

    for way_out in (
        lambda gantry, task: gantry.halt(),
        lambda gantry, task: gantry.close(),
        lambda gantry, task: task.close(),
        throw,
    ):
        gantry, task = carrying()
        assert all(coils())
        way_out(gantry, task)
        equal(coils(), (0, 0))
        assert stands_still(gantry)
        time.sleep_ms(60_000)  # a watchdog that was left armed would reset the board here
        task.close()


def test_a_refused_move_lets_go_but_keeps_the_position():
    gantry = build("cornell")
    run(gantry, gantry.pick())
    with raises(Refused, "outside the travel"):
        run(gantry, gantry.travel([(10, 10), (500, 0)]))
    equal((coils(), gantry.position, gantry.alarm), ((0, 0), (0, 0), None))


def test_a_forgotten_coil_meets_its_deadline():
    gantry = build("cornell", coil_seconds=5, magnet_hold=60)
    run(gantry, gantry.pick())
    idle(gantry, 4700)
    assert abs(machine.level(MAGNET) - 0.6) < 0.001
    with raises(Refused, "deadline"):
        idle(gantry, 300)
    equal(coils(), (0, 0))
    assert gantry.said[-1].startswith("alarm deadline the magnet")
    with raises(Refused, "resume"):
        gantry.check()


def test_the_watchdog_switches_the_coils_off_when_the_loop_hangs():
    _, task = carrying()
    with raises(machine.Reset):
        time.sleep_ms(4100)
    equal(coils(), (0, 0))
    machine.Chip.revive()
    task.close()


def test_boot_switches_off_what_a_soft_reset_left_on():
    gantry = assemble(values("cornell", magnet_pin="!7"))
    Pin(LIFT, Pin.OUT, value=1)
    Pin(MAGNET, Pin.OUT, value=0)
    Pin(2, Pin.OUT, value=0)
    sys.modules.pop("boot", None)
    __import__("boot")
    equal((coils(), machine.level(2)), ((0, 1), 0))  # a phase line must not turn its motor
    gantry.close()


def test_service_allocates_nothing_in_mid_travel():
    machine.feed(26, 1)
    gantry, task = carrying(supply_pin=26)
    gantry.signals.beep(3)
    with heap_locked():
        for _ in range(50):
            time.sleep_ms(next(task))
            gantry.service()
    assert gantry.carriage.motors.running()
    task.close()


def test_a_long_run_allows_few_reports_and_spreads_them():
    gantry, task = carrying()
    allowed_at = []
    for ms in task:
        time.sleep_ms(ms)
        watchdog.feed()
        gantry.service()
        if gantry.carriage.motors.running() and gantry.carriage.may_report():
            allowed_at.append(gantry.position[0])
    assert 8 <= len(allowed_at) <= 10 and allowed_at[-1] > 250, allowed_at
    assert gantry.carriage.may_report()
    gantry.close()


def test_motors_are_not_released_in_the_middle_of_a_task():
    gantry = build("cornell", enable_pin="!8", idle_seconds=1)
    idle(gantry, 900)
    run(gantry, gantry.rest((1, 0)))  # the second runs out while the solenoid lifts
    assert gantry.position and machine.level(8) == 0
    idle(gantry, 1100)
    assert gantry.position and gantry.must_park
    run(gantry, gantry.park())
    idle(gantry, 1100)
    assert not gantry.position and machine.level(8) == 1
    assert gantry.said[-1].startswith("note idle")


def test_the_emergency_stop_locks_until_it_is_released_and_cleared():
    gantry, task = carrying()
    machine.feed(ESTOP, 0)
    with raises(Refused, "estop"):
        gantry.service()
    assert coils() == (0, 0) and stands_still(gantry) and gantry.position is None
    task.close()
    gantry.service()
    equal(len(gantry.said), 1)
    with raises(Refused, "release it"):
        gantry.clear()
    machine.feed(ESTOP, None)
    gantry.clear()
    with raises(Refused, "send home"):
        gantry.check()


def test_a_broken_wire_trips_a_normally_closed_stop():
    machine.feed(ESTOP, 0)
    gantry = build("cornell", estop_pin=ESTOP)
    machine.feed(ESTOP, None)
    with raises(Refused, "estop"):
        gantry.service()


def test_a_rebuilt_gantry_keeps_its_place_and_phase_unless_the_wiring_changed():
    gantry = build("cornell")
    run(gantry, gantry.rest((10.1, 20.3)))
    lines, position = [machine.level(pin) for pin in (2, 3, 4, 5)], gantry.position
    state = handover.state(gantry)
    gantry.close()
    settings = dict(gantry.settings, speed=50.0)
    equal(assemble(settings, state).position, position)
    equal([machine.level(pin) for pin in (2, 3, 4, 5)], lines)
    equal(assemble(dict(settings, motor_a_reverse=True), state).position, None)


def test_a_bouncing_button_counts_once_and_a_spike_not_at_all():
    gantry = build("cornell")
    for level, ms in ((0, 10), (None, 200), (0, 10), (None, 10), (0, 300), (None, 10), (0, 10)):
        equal(gantry.signals.pressed(), 0)
        machine.feed(BUTTON, level)
        idle(gantry, ms)
    machine.feed(BUTTON, None)
    idle(gantry, 100)
    assert 320 <= gantry.signals.pressed() <= 360
    equal(gantry.signals.pressed(), 0)


def test_beeps_end_by_themselves_and_close_darkens_the_lamp():
    gantry = build("cornell")
    gantry.signals.beep(2, 100)
    gantry.signals.lamp(True)
    heard = []
    for _ in range(6):
        idle(gantry, 50)
        heard.append(machine.level(BUZZER))
        idle(gantry, 50)
    equal((heard, machine.level(LAMP)), ([1, 0, 1, 0, 0, 0], 1))
    gantry.close()
    equal(machine.level(LAMP), 0)


def test_a_coil_is_cold_when_the_ticks_come_round_again():
    gantry = build("cornell")
    magnet = gantry.grip.coils[0]
    magnet.heat = 0.9
    idle(gantry, 1 << 30, 1 << 22)
    equal(magnet.cooling_seconds(), 0)


def test_weeks_at_rest_trip_nothing_and_leave_button_and_deadline_working():
    gantry = build("cornell", coil_seconds=2)
    for ms in (1 << 29, (1 << 29) - 1000):  # to where differences change sign, then to the wrap
        idle(gantry, ms, ms >> 7)
        equal((gantry.said, gantry.position), ([], (0, 0)))
        machine.feed(BUTTON, 0)
        idle(gantry, 200)
        machine.feed(BUTTON, None)
        idle(gantry, 100)
        assert 150 < gantry.signals.pressed() < 250
    run(gantry, gantry.pick())
    idle(gantry, 1700)
    with raises(Refused, "deadline"):
        idle(gantry, 300)
