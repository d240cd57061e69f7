// The pictures on cards. They are nearly grey: a material gives them their colour.

import { MathUtils } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { type Outline, TURN } from './builder.ts';
import { LEAF_GREY, oval, Painting, pointed, pointOn, type Stroke, tapering, widthAt } from './painting.ts';

const { clamp, lerp } = MathUtils;
const outline = (along: number[], widths: number[]): Outline => along.map((at, i) => [at, widths[i]]);

export const SPRAY = outline([0, 0.3, 0.78, 1], [0, 1, 0.92, 0]);
export const BOUGH = outline([0, 0.35, 0.7, 1], [0.2, 1, 0.85, 0]);
export const PALM_FROND = outline(
  [0, 0.13, 0.27, 0.42, 0.56, 0.69, 0.81, 0.91, 1],
  [0.1, 0.14, 0.9, 1, 1, 0.92, 0.76, 0.55, 0.12],
);
export const FERN_FROND = outline([0, 0.3, 0.55, 0.8, 1], [0, 1, 0.92, 0.52, 0]);
export const TUFT = outline([0, 0.55, 1], [0.64, 1, 0.8]);
export const SQUARE = outline([0, 1], [1, 1]);

/** Brown, under a green material. */
const TWIG: Vec3 = [0.66, 0.45, 0.66];
const SIDES = [-1, 1];

function leafColor(random: Random, light: number, spread = 0.1): Vec3 {
  const grey = LEAF_GREY * light * (1 + random.range(-spread, spread));
  const warmth = random.range(-0.05, 0.07);
  return [grey * (1 + warmth), grey, grey * (1 - warmth)];
}

const lobed = (along: number): number => oval(along ** 1.5) * (0.8 + 0.2 * Math.cos(along * 4 * TURN));
const PROFILES = { lobed, oval };

function twig(from: Stroke['from'], angle: number, bend: number, length: number, width: number): Stroke {
  return { from, angle, bend, length, width, profile: tapering, color: TWIG };
}

/**
 * Paints a stem with side shoots, and gives the end of each, where its leaves crowd. These keep apart: the gaps between them
 * are what still shows from afar, when single leaves have run together. `radius` is a share of the card.
 */
function paintShoots(painting: Painting, random: Random, radius: number): Stroke[] {
  const { width, height } = painting;
  const stem = twig([0, 0], -0.08, 0.2, 0.7 * height, height / 100);
  painting.paint(stem);
  const ends: Stroke[] = [];
  for (let tries = 0; tries < 600; tries++) {
    const [x, y] = [random.range(-0.5, 0.5) * width, random.range(0.1, 1) * height];
    const size = radius * height * lerp(1.15, 0.6, Math.min(tries / 250, 1));
    const isCrowded = ends.some(({ from, width: other }) => Math.hypot(from[0] - x, from[1] - y) < size + other);
    if (isCrowded || !painting.holds([x, y], 0.85 * size)) continue;
    const fork = pointOn(stem, clamp((y - 0.9 * Math.abs(x)) / height - 0.1, 0.04, 1));
    const [angle, length] = [Math.atan2(x - fork[0], y - fork[1]), Math.hypot(x - fork[0], y - fork[1])];
    const bend = -0.5 * Math.sign(x);
    painting.paint(twig(fork, angle - bend / 2, bend, length, height / 150));
    ends.push(twig([x, y], angle + bend / 2, 0, size, size));
  }
  return ends;
}

/** Twigs with leaves, each of which is `size` of the card long. Those behind are darker. */
export function paintSpray(random: Random, leaf: keyof typeof PROFILES, size: number): Painting {
  const painting = new Painting(384, 384, SPRAY);
  const length = size * painting.height;
  for (const end of paintShoots(painting, random, 0.105)) {
    const count = Math.ceil(13 * (end.length / length) ** 2);
    const light = random.range(0.8, 1.14);
    for (let i = 0; i < count; i++) {
      const [along, out] = [random.range(-1, 0.65), random.range(-1, 1)];
      const middle = { ...end, from: pointOn(end, along), angle: end.angle + Math.PI / 2 };
      const blade: Stroke = {
        from: pointOn(middle, 0.5 * out * (1 - 0.6 * along * along)),
        angle: end.angle + 1.1 * out + random.range(-0.5, 0.5),
        bend: random.range(-0.4, 0.4),
        length: length * random.range(0.75, 1.15),
        width: length * random.range(0.38, 0.66),
        profile: PROFILES[leaf],
        color: leafColor(random, light * (0.76 + (0.4 * i) / count + 0.1 * along), 0.08),
        crease: random.range(-0.07, 0.07),
      };
      if (painting.holds(pointOn(blade, 1), 2)) painting.paint(blade);
    }
  }
  return painting;
}

function paintNeedles(painting: Painting, random: Random, shoot: Stroke, length: number, light: number): void {
  const count = Math.ceil(shoot.length / 1.3);
  for (let i = 0; i <= count; i++) {
    painting.paint({
      from: pointOn(shoot, i / count),
      angle: shoot.angle + SIDES[i % 2] * random.range(0.25, 1),
      length: length * random.range(0.7, 1.1),
      width: 2,
      profile: pointed,
      color: leafColor(random, light * (0.88 + (0.26 * i) / count), 0.14),
    });
  }
}

/** A pine's twigs, with brushes of long needles. */
export function paintBrushes(random: Random): Painting {
  const painting = new Painting(256, 256, SPRAY);
  for (const end of paintShoots(painting, random, 0.115)) {
    const light = random.range(0.78, 1.18);
    for (const turn of [-0.9, 0.9, 0]) {
      const brush = twig(pointOn(end, -0.7), end.angle + turn, 0, end.length * (1 - 0.4 * Math.abs(turn)), 1);
      paintNeedles(painting, random, brush, 20, light * (1.08 - 0.25 * Math.abs(turn)));
    }
  }
  return painting;
}

/** A whole branch of a spruce or a fir. */
export function paintBough(random: Random): Painting {
  const painting = new Painting(256, 512, BOUGH);
  const stem = twig([0, 0], 0, 0, 500, 5);
  painting.paint(stem);
  for (let i = 0; i < 31; i++) {
    const side = SIDES[i % 2];
    const from = pointOn(stem, 0.04 + (0.92 * (i + random.next())) / 31);
    const full = painting.fitted(twig(from, side * random.range(0.75, 1.05), -side * 0.3, 190, 2), 6);
    const shoot = { ...full, length: full.length * random.range(0.55, 1) };
    const light = random.range(0.75, 1.15);
    for (let at = 14, turn = side; at < shoot.length - 10; at += random.range(8, 15), turn = -turn) {
      const length = Math.min(0.5 * (shoot.length - at) + 6, 27) * random.range(0.6, 1);
      const spur = twig(pointOn(shoot, at / shoot.length), shoot.angle + turn * 0.7, 0, length, 1);
      paintNeedles(painting, random, painting.fitted(spur, 4), 6.5, light);
    }
    paintNeedles(painting, random, shoot, 7.5, light);
  }
  paintNeedles(painting, random, twig([0, 200], 0, 0, 300, 1), 8, 1);
  return painting;
}

export function paintPalmFrond(random: Random): Painting {
  const painting = new Painting(256, 1024, PALM_FROND);
  for (const side of SIDES) {
    for (let along = 0.15; along < 0.97; along += random.range(0.0105, 0.0145)) {
      const leaflet = painting.fitted({
        from: [0, along * 1024],
        angle: side * (1.15 - 0.75 * along ** 3 + random.range(-0.07, 0.07)),
        bend: side * random.range(-0.3, 0.05),
        length: 165,
        width: 10 - 3.5 * along,
        profile: pointed,
        color: leafColor(random, 1),
        crease: 0.07,
      });
      painting.paint({ ...leaflet, length: leaflet.length * random.range(0.85, 1) });
    }
  }
  const profile = (along: number): number => 0.08 + 0.42 * (1 - along) + 0.5 * (1 - along) ** 12;
  painting.paint({ from: [0, 0], angle: 0, length: 1010, width: 24, profile, color: [1.15, 1.05, 0.9] });
  return painting;
}

export function paintFernFrond(random: Random): Painting {
  const painting = new Painting(160, 512, FERN_FROND);
  const profile = (along: number): number => (1 - along ** 1.8) * (0.45 + 0.55 * Math.abs(Math.sin(along * 30)));
  for (let along = 0.17; along < 0.97; along += 0.05 - 0.032 * along) {
    for (const side of SIDES) {
      const pinna = painting.fitted({
        from: [0, along * 512 + 2 * side],
        angle: side * random.range(1.3, 1.45),
        bend: -side * 0.3,
        length: 84 * widthAt(FERN_FROND, along),
        width: 25 - 16 * along,
        profile,
        color: leafColor(random, 1, 0.07),
        crease: 0.05,
      });
      painting.paint(pinna);
    }
  }
  painting.paint({ ...twig([0, 0], 0, 0, 505, 4), color: [0.85, 0.72, 0.7] });
  return painting;
}

/** Blades, of which a few are dry, and stalks in seed. */
export function paintTuft(random: Random): Painting {
  const painting = new Painting(256, 256, TUFT);
  const straw: Vec3 = [1.02, 0.9, 1.02];
  for (let i = 0; i < 110; i++) {
    // They fan out from three roots, or the card's foot would show as a straight edge.
    const fan = random.range(-1, 1);
    const x = ((i % 3) - 1) * 62 + 11 * fan;
    const isStalk = i < 4;
    const bend = random.range(-1, 1) * (isStalk ? 0.3 : 0.9);
    const blade = painting.fitted({
      from: [x, 0],
      angle: x / 700 + 0.3 * fan + random.range(-0.1, 0.1),
      bend,
      length: isStalk ? random.range(200, 228) : 90 + 165 * random.next() ** 1.2,
      width: isStalk ? 1.8 : random.range(2.6, 5),
      profile: isStalk ? () => 1 : pointed,
      color: isStalk || random.next() < 0.08 ? straw : leafColor(random, 0.72 + i / 230, 0.13),
      crease: 0.04,
    });
    painting.paint(blade);
    for (let grain = 0; isStalk && grain < 12; grain++) {
      const angle = blade.angle + bend + SIDES[grain % 2] * 0.35;
      painting.paint({
        ...blade,
        from: pointOn(blade, 0.86 + grain / 80),
        angle,
        length: 9,
        width: 2.4,
        profile: oval,
      });
    }
  }
  return painting;
}

/** A flower from above. */
export function paintBloom(random: Random, petals: number, heart: Vec3): Painting {
  const painting = new Painting(64, 64, SQUARE);
  const profile = (along: number): number => oval(along ** 2);
  for (let i = 0; i < petals; i++) {
    const grey = random.range(0.82, 0.95);
    const [angle, length] = [(i * TURN) / petals, random.range(27, 31)];
    painting.paint({ from: [0, 32], angle, length, width: 135 / petals, profile, color: [grey, grey, grey] });
  }
  const round = (along: number): number => 2 * Math.sqrt(along * (1 - along));
  painting.paint({ from: [0, 23], angle: 0, length: 18, width: 18, profile: round, color: heart });
  return painting;
}

/** A spire of small flowers, from the side. */
export function paintSpire(random: Random): Painting {
  const painting = new Painting(64, 128, SQUARE);
  for (let i = 0; i < 90; i++) {
    const along = i / 90;
    painting.paint({
      from: [random.range(-3, 3), 8 + along * 108],
      angle: random.range(-1.9, 1.9),
      length: 28 - 19 * along,
      width: 9 - 4 * along,
      profile: (at) => oval(at ** 2),
      color: leafColor(random, 0.9 + 0.3 * along, 0.25),
    });
  }
  return painting;
}
