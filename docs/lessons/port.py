"""A port of residuals.bas, with one slip in it."""

ANGLES = [0, 30, 60, 90, 120, 150, 180]
TIMES = [1109, 1490, 1811, 2358, 2702, 3251, 3613]

mean_angle = sum(ANGLES) / len(ANGLES)
mean_time = sum(TIMES) / len(TIMES)
pairs = list(zip(ANGLES, TIMES, strict=True))
xx = sum((angle - mean_angle) * (angle - mean_angle) for angle in ANGLES)
xy = sum((angle - mean_angle) * (time - mean_time) for angle, time in pairs)
slope = xy / xx


def row(angle: int, time: int) -> tuple[float, int]:
    predicted = mean_time + slope * (angle - mean_angle)
    return predicted, int(time - predicted + 0.5)


print("P,E")
for pair in pairs:
    print(*row(*pair), sep=",")
