"""Edits beyond the usual ones: pictures that move or share the frame, effects, uneven speed."""

from random import Random

from benchmarks.accuracy.edits import FONT, Edit

OTHER = "[1:v]setsar=1,setpts=N/25/TB,fps=25"


def push_in(rng: Random) -> str:
    """A slow zoom that is added in editing."""
    pace, x, y = rng.uniform(0.015, 0.04), rng.random(), rng.random()
    return (
        f"scale=1280:720,fps=25,zoompan=z='1+{pace:.3f}*it':x='(iw-iw/zoom)*{x:.2f}'"
        f":y='(ih-ih/zoom)*{y:.2f}':d=1:s=640x360:fps=25"
    )


def shaky(rng: Random) -> str:
    """Filmed by hand, or stabilised."""
    a, b, c, d = (round(rng.uniform(0.8, 4), 2) for _ in range(4))
    return (
        f"crop=iw*0.88:ih*0.88:(iw-ow)*(0.5+0.3*sin({a}*t)+0.15*sin({b}*t))"
        f":(ih-oh)*(0.5+0.3*sin({c}*t)+0.15*cos({d}*t))"
    )


def reframed(rng: Random) -> str:
    """A cut for phones whose window follows the action."""
    pace, phase = rng.uniform(0.2, 0.5), rng.uniform(0, 6)
    return f"crop='min(iw,ih*9/16)':ih:(iw-ow)*(0.5+0.35*sin({pace:.2f}*t+{phase:.1f})):0"


def wandering(rng: Random) -> str:
    """A small picture that drifts over other footage."""
    return (
        f"scale=384:216[small];{OTHER},scale=640:360[back];[back][small]overlay"
        f"=(W-w)*(0.5+0.5*sin({rng.uniform(0.1, 0.4):.2f}*t)):(H-h)*{rng.random():.2f}:shortest=1"
    )


def split_screen(rng: Random) -> str:
    stack, order = rng.choice(["hstack", "vstack"]), rng.choice(["[a][b]", "[b][a]"])
    return f"scale=480:270,setsar=1,fps=25[a];{OTHER},scale=480:270[b];{order}{stack}=shortest=1"


def corner(rng: Random) -> str:
    """A small picture in a corner, as in a reaction video."""
    share, x, y = rng.uniform(0.3, 0.42), rng.choice([0.03, 0.97]), rng.choice([0.05, 0.95])
    return (
        f"scale={int(640 * share)}:{int(360 * share)}[small];{OTHER},scale=640:360[back];"
        f"[back][small]overlay=(W-w)*{x}:(H-h)*{y}:shortest=1"
    )


def punch_in(rng: Random) -> str:
    keep = rng.uniform(0.48, 0.6)
    x, y = rng.uniform(0.15, 0.85), rng.uniform(0.15, 0.85)
    return f"crop=iw*{keep:.2f}:ih*{keep:.2f}:(iw-ow)*{x:.2f}:(ih-oh)*{y:.2f}"


def watermark(rng: Random) -> str:
    opacity = rng.uniform(0.35, 0.6)
    return ",".join(
        f"drawtext={FONT}:text='STOCK PREVIEW':fontsize=h/6:fontcolor=white@{opacity:.2f}"
        f":x=(w-tw)*{rng.random():.2f}:y=h*{y}"
        for y in (0.1, 0.42, 0.75)
    )


def captions(rng: Random) -> str:
    """Large words in the middle that change twice a second, and a sticker that bounces."""
    return (
        f"drawtext={FONT}:text='WORD %{{eif\\:t*2\\:d}}':fontsize=h/6:fontcolor=white:borderw=4"
        f":x=(w-tw)/2:y=h*{rng.uniform(0.4, 0.7):.2f},"
        f"drawtext={FONT}:text=☻:fontsize=h/3:fontcolor=yellow"
        f":x=(w-tw)*abs(sin(t*{rng.uniform(0.3, 0.9):.2f})):y=h*0.1"
    )


def blended(rng: Random) -> str:
    """A double exposure with other footage."""
    return (
        f"scale=640:360,setsar=1,fps=25[a];{OTHER},scale=640:360,format=yuv420p[b];"
        f"[a][b]blend=all_mode=normal:all_opacity={rng.uniform(0.7, 0.85):.2f}:shortest=1"
    )


def effect(rng: Random) -> str:
    return rng.choice(
        [
            "lutyuv=y='trunc(val/48)*48+24'",
            "scale=48:-2,scale=480:-2:flags=neighbor",
            "unsharp=13:13:3",
            "curves=vintage,vignette=PI/4,noise=alls=30:allf=t",
            "lenscorrection=k1=-0.15",
            "eq=brightness='0.15*sin(9*t)':eval=frame",
            "histeq",
            "tmix=8",
        ]
    )


def negative(rng: Random) -> str:
    return "negate"


def night(rng: Random) -> str:
    return f"lutyuv=y='16+(val-16)*{rng.uniform(0.08, 0.2):.2f}',noise=alls=3:allf=t"


def uneven(rng: Random) -> str:
    """A speed that swings by half either way."""
    pace = rng.uniform(0.8, 1.6)
    return f"setpts='(T+{0.5 / pace:.2f}*sin({pace:.2f}*T))/TB',fps=25"


def backwards(rng: Random) -> str:
    return "reverse"


FURTHER: list[Edit] = [
    push_in, shaky, reframed, wandering, split_screen, corner, punch_in, watermark, captions,
    blended, effect, negative, night, uneven, backwards,
]  # fmt: skip
