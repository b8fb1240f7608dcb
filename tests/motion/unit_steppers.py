"""The sequencer and its speed plan, judged by the edges on the pins."""

import random
import time
from math import cos, pi, sin

import machine
import steppers
from base.chip import ESP32_TICK_GAP_US
from bench import Probe, build, run
from checks import equal, heap_locked
from machines import on_chip, values
from motion import speeds, trajectory
from motion.assembly import motors_of
from motion.figures import dynamics_of
from motion.geometry import frame_of
from rig.clock import clock

FOUR = {"motor_a_pins": "2 3 4 5", "motor_b_pins": "8 9 10 11"}
HALF_STEPS = ["1000", "1100", "0100", "0110", "0010", "0011", "0001", "1001"]


def plan(moves, speed, settings):
    return trajectory.plan(moves, speed, frame_of(settings), dynamics_of(settings))


def replay(motors, settings, moves, speed=None):
    motors.energise()
    motors.start(plan(moves, speed or settings["speed"], settings))
    while motors.running():
        time.sleep_ms(10)
    motors.stop()


def rows(settings, way, count):
    """Motor A's lines at rest, and after each of `count` single steps."""
    motors = motors_of(settings, [0, 0])
    motors.energise()
    seen = []
    for _ in range(count + 1):
        seen.append("".join("%d" % machine.level(pin) for pin, _ in settings["motor_a_pins"]))
        replay(motors, settings, [(way, 0)])
    return seen


def rises(edges, pin):
    return [us for us, at, level in edges if at == pin and level]


def test_two_phase_lines_go_round_in_both_directions():
    equal(rows(values("cornell"), 1, 4), ["11", "01", "00", "10", "11"])
    equal(rows(values("cornell"), -1, 4), ["11", "10", "00", "01", "11"])


def test_four_lines_make_half_and_full_steps():
    equal(rows(values("cornell", driver="four_half", **FOUR), 1, 7), HALF_STEPS)
    equal(rows(values("cornell", driver="four_full", **FOUR), 1, 3), HALF_STEPS[1::2])


def test_each_line_is_inverted_by_itself():
    equal(rows(values("cornell", motor_a_pins="!2 3"), 1, 3), ["01", "11", "10", "00"])


def test_released_windings_are_off_and_come_back_in_the_same_row():
    settings = values(
        "cornell", driver="four_half", motor_a_pins="!2 !3 !4 !5", motor_b_pins="8 9 10 11"
    )
    motors = motors_of(settings, [0, 0])
    replay(motors, settings, [(3, 0)])
    motors.release()
    equal([machine.level(pin) for pin in (2, 3, 4, 5, 8, 9, 10, 11)], [1] * 4 + [0] * 4)
    motors.energise()
    equal([machine.level(pin) for pin in (2, 3, 4, 5)], [1, 0, 0, 1])


def test_random_paths_make_every_step_within_the_drivers_timing():
    random.seed(2)
    settings = values("corexy")
    probe = Probe((2, 3, 4, 5))
    motors = motors_of(settings, [0, 0])
    seen, forward, changed_at = [0, 0], [0, 0], {}
    wanted = [0, 0]
    for _ in range(12):
        sizes = [random.choice((2, 20, 300)) for _ in range(random.randint(1, 6))]
        moves = [(random.randint(-n, n), random.randint(-n, n) or 1) for n in sizes]
        replay(motors, settings, moves)
        for us, pin, level in probe.take():
            motor = pin // 2 - 1
            if pin % 2:
                forward[motor] = level
            else:
                assert us - changed_at.get(pin, -999) > 150, "STEP changed too soon"
                if level:
                    assert us - changed_at.get(pin + 1, -999) > 150, "DIR had not settled"
                    seen[motor] += 1 if forward[motor] else -1
            changed_at[pin] = us
        wanted = [wanted[motor] + sum(move[motor] for move in moves) for motor in (0, 1)]
        equal((seen, motors.counts()), (wanted, wanted))
        equal((machine.level(2), machine.level(4)), (0, 0))


def test_a_move_ramps_up_and_down_at_the_set_acceleration():
    settings = values("cornell", driver="stepdir", steps_per_mm_a=10, tick_hz=10000)
    probe = Probe((2,))
    replay(motors_of(settings, [0, 0]), settings, [(1000, 0)])
    times = rises(probe.take(), 2)
    # From 20 to 80 mm/s at 400 mm/s² takes 0.15 s and 7.5 mm; the 85 mm between take 1.0625 s.
    for first, last, us in ((0, 75, 150_000), (75, 925, 1_062_500), (924, 999, 150_000)):
        assert abs(times[last] - times[first] - us) < 6000, (first, times[last] - times[first])


def test_both_motors_keep_to_the_straight_line():
    settings = values("corexy")
    probe = Probe((2, 4))
    replay(motors_of(settings, [0, 0]), settings, [(700, 300)])
    a = b = 0
    for _, pin, level in probe.take():
        a, b = a + (pin == 2) * level, b + (pin == 4) * level
        assert abs(b - a * 3 / 7) < 1
    equal((a, b), (700, 300))


def test_the_timer_caps_a_speed_that_it_cannot_make():
    settings = values("corexy", tick_hz=1000)
    probe = Probe((2,))
    replay(motors_of(settings, [0, 0]), settings, [(600, 0)], 1000)
    times = rises(probe.take(), 2)
    equal((len(times), min(b - a for a, b in zip(times, times[1:]))), (600, 1000))


def test_microsteps_come_in_bursts_that_keep_the_rate_and_the_count():
    settings = values("corexy", steps_per_mm_a=80, steps_per_mm_b=80, acceleration=20000)
    probe = Probe((2, 3, 4))
    motors = motors_of(settings, [0, 0])
    replay(motors, settings, [(1000, 1000), (-301, 97)], 320)
    edges = probe.take()
    times = rises(edges, 2)
    equal((len(times), len(rises(edges, 4)), motors.counts()), (1301, 1097, [699, 1097]))
    for step in range(300, 700):  # within a tick of an even 25,600 steps/s
        assert abs(times[step] - times[300] - (step - 300) * 1e6 / 25600) < 200
    turned_at = [us for us, pin, level in edges if pin == 3 and not level][-1]
    assert times[999] < turned_at < times[1000] - 150


def test_an_esp32_waits_between_the_edges_of_a_burst():
    settings = values("corexy", steps_per_mm_a=80, steps_per_mm_b=80, jump_speed=200)
    probe = Probe((2,))
    with on_chip("esp32"):
        motors = motors_of(settings, [0, 0])
    replay(motors, settings, [(40, 0)])
    times = [us for us, _, _ in probe.take()]
    equal((len(times), min(b - a for a, b in zip(times, times[1:]))), (80, 10))


def test_each_limit_of_the_step_rate():
    fine = {"steps_per_mm_a": 80, "steps_per_mm_b": 80, "speed": 1000}
    for chip, profile, changes, rate, why in (
        ("rp2040", "cornell", {"speed": 1000}, 1000, "raise tick_hz"),
        ("rp2040", "corexy", dict(fine, tick_hz=2000), 16000, "raise tick_hz"),
        ("rp2040", "corexy", dict(fine, tick_hz=10000), 25909, "use fewer microsteps"),
    ):
        note = speeds.shortfalls(values(profile, **changes), chip)[0]
        equal(note.partition(": ")[2], "a motor gets at most %d steps/s; %s" % (rate, why))
    for profile in ("cornell", "corexy"):
        equal(speeds.shortfalls(values(profile), "rp2040"), [])
    coarse = values("corexy", tick_hz=20000)
    assert speeds.top_rate(coarse, "esp32") * ESP32_TICK_GAP_US <= 4e6  # two full steps
    assert speeds.top_rate(coarse, "rp2040") >= 10000  # as many as one pulse in two ticks gives


def test_the_ends_of_the_settings_ranges_stay_within_32_bits():
    for tick_hz, steps_per_mm, acceleration, speed in (
        (500, 1000, 20000, 1000),
        (20000, 0.5, 10, 20),
    ):
        settings = values("corexy", tick_hz=tick_hz, acceleration=acceleration, speed=speed)
        settings["steps_per_mm_a"] = settings["steps_per_mm_b"] = steps_per_mm
        motors = motors_of(settings, [0, 0])
        replay(motors, settings, [(3, 1), (-1, -2)])
        equal(motors.counts(), [2, -1])


def test_a_burst_of_late_ticks_makes_one_step_and_allocates_nothing():
    settings = values("corexy")
    motors = motors_of(settings, [0, 0])
    motors.start(plan([(2000, 2000)], 150, settings))
    time.sleep_ms(500)
    before = motors.counts()[0]
    with heap_locked():
        for _ in range(8):
            steppers._tick(None)
    assert motors.counts()[0] - before <= 1
    time.sleep_ms(2000)
    equal(motors.counts(), [2000, 2000])
    motors.stop()


def test_after_a_stall_of_the_timer_the_motors_ramp_up_from_rest():
    settings = values("cornell", driver="stepdir", steps_per_mm_a=10, tick_hz=10000)
    # In mid-move, and just before a joint that is otherwise taken at full speed.
    for moves in ([(1000, 0)], [(330, 0), (670, 0)]):
        probe = Probe((2,))
        motors = motors_of(settings, [0, 0])
        motors.start(plan(moves, 80, settings))
        while motors.counts()[0] < 320:
            time.sleep_ms(1)
        clock.timers[0].due += 50_000
        time.sleep_ms(2000)
        equal((motors.counts(), motors.running()), ([1000, 0], False))
        motors.stop()
        times = rises(probe.take(), 2)
        gaps = [later - earlier for earlier, later in zip(times, times[1:])]
        stall = gaps.index(max(gaps))
        # As at the start: 20 mm/s is 5 ms a step, and reaching 80 mm/s takes 75 steps in 0.15 s.
        assert gaps[stall + 1] > 4400, gaps[stall : stall + 4]
        assert abs(sum(gaps[stall + 1 : stall + 76]) - 150_000) < 6000


def test_a_corner_is_taken_without_stopping_and_a_slight_one_at_full_speed():
    gantry = build("corexy", backlash_a_mm=0, backlash_b_mm=0)
    straight = run(gantry, gantry.travel([(200, 0)]))
    assert run(gantry, gantry.travel([(100, 4), (0, 0)])) < straight + 25
    blended = run(gantry, gantry.travel([(100, 0), (200, 50)]))
    stopping = run(gantry, gantry.travel([(100, 0)])) + run(gantry, gantry.travel([(0, 0)]))
    assert blended < stopping - 50, (blended, stopping)
    gantry.close()


def test_only_free_travel_is_faster_and_a_tight_curve_is_slow():
    gantry = build("corexy", travel_speed=360, travel_acceleration=4000)
    assert 880 < run(gantry, gantry.travel([(120, 0)])) < 940  # 0.8 s, and 0.12 s for the ramps
    assert 400 < run(gantry, gantry.travel([(0, 0)], True)) < 430
    # At 800 mm/s², once round a circle of 5 mm takes 0.5 s, however slight each bend is.
    circle = [(5 * sin(pi * n / 16), 5 - 5 * cos(pi * n / 16)) for n in range(1, 33)]
    assert run(gantry, gantry.travel(circle)) > 480
    gantry.close()


def test_fractional_steps_and_backlash_never_add_up():
    random.seed(3)
    gantry = build("cornell", steps_per_mm_a=5.013, steps_per_mm_b=12.97, tick_hz=4000)
    for _ in range(60):
        x, y = random.uniform(0, 6), random.uniform(0, 6)
        run(gantry, gantry.rest((x, y)))
        assert abs(gantry.position[0] - x) < 0.1 and abs(gantry.position[1] - y) < 0.04
    run(gantry, gantry.travel([(0, 0), (10, 10)]))
    equal(gantry.carriage.motors.counts(), [round(10.15 * 5.013), round(10.15 * 12.97)])
    gantry.close()
