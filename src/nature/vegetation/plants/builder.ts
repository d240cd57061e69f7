import { Vector3 } from 'three';
import type { Vec2, Vec3 } from '../../../core/math.ts';
import { type Geometry, geometry } from '../../../geometry/geometry.ts';

export const TURN = 2 * Math.PI;
/** Things that follow each other round a stem by this angle never line up. */
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
export const UP: Readonly<Vector3> = new Vector3(0, 1, 0);

export type Curve = (along: number) => Vector3;

/** Rows across a card: how far along each is, and its share of the card's width. */
export type Outline = readonly Vec2[];

export interface Tube {
  readonly curve: Curve;
  /** Where along the curve its rings are. */
  readonly rings: readonly number[];
  readonly sides: number;
  readonly radius: (along: number, angle: number) => number;
  readonly shade: (point: Vector3, along: number) => Vec3;
  /** Copies of the texture round it, and metres of its length for one copy. */
  readonly tiling: Vec2;
}

export interface Card {
  /** Its midrib, from the bottom of the texture to the top. */
  readonly curve: Curve;
  readonly outline: Outline;
  /** The way that its width lies, and that width. */
  readonly side: (along: number) => Vector3;
  readonly width: number;
  /** Where each row has vertices, from -1 to 1. */
  readonly columns: readonly number[];
  /** How far it rises, in half widths, at so many half widths from the midrib. */
  readonly fold?: (out: number) => number;
  /** `face` is the card's own normal there. */
  readonly normal: (point: Vector3, face: Vector3) => Vector3;
  readonly shade: (point: Vector3, along: number) => Vec3;
}

export const steps = (count: number): number[] => Array.from({ length: count + 1 }, (_, i) => i / count);

export const heading = (azimuth: number, rise = 0): Vector3 =>
  new Vector3(Math.cos(azimuth) * Math.cos(rise), Math.sin(rise), Math.sin(azimuth) * Math.cos(rise));

export const scaled = ([r, g, b]: Vec3, by: number): Vec3 => [r * by, g * by, b * by];

/** A factor on green: yellower above 0, bluer below. */
export const hue = (warmth: number, light = 1): Vec3 => [light * (1 + warmth), light, light * (1 - 0.6 * warmth)];

export const tangentOf = (curve: Curve, along: number): Vector3 =>
  curve(along + 0.01)
    .sub(curve(along - 0.01))
    .normalize();

export const bezier =
  (from: Vector3, by: Vector3, to: Vector3): Curve =>
  (t) =>
    from
      .clone()
      .multiplyScalar((1 - t) ** 2)
      .addScaledVector(by, 2 * t * (1 - t))
      .addScaledVector(to, t * t);

/** An arc of a circle in an upright plane, which sets out at the angle `rise` and has turned down by `droop` at its end. */
export const arch =
  (from: Vector3, azimuth: number, length: number, rise: number, droop: number): Curve =>
  (t) => {
    const half = (droop * t) / 2;
    const chord = length * t * (half === 0 ? 1 : Math.sin(half) / half);
    return heading(azimuth, rise - half)
      .multiplyScalar(chord)
      .add(from);
  };

/** Gathers the triangles of one part of a plant. */
export class Builder {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #colors: number[] = [];
  readonly #indices: number[] = [];

  vertex(point: Vector3, normal: Vector3, u: number, v: number, color: Vec3): number {
    const size = normal.length();
    this.#positions.push(point.x, point.y, point.z);
    this.#normals.push(normal.x / size, normal.y / size, normal.z / size);
    this.#uvs.push(u, v);
    this.#colors.push(...color);
    return this.#uvs.length / 2 - 1;
  }

  triangle(corners: readonly number[]): void {
    this.#indices.push(...corners);
  }

  /** Joins each row of vertices to the next. A row of one is a point. Faces are seen with rows going up and running right. */
  sheet(rows: readonly (readonly number[])[]): void {
    for (let row = 1; row < rows.length; row++) {
      const [low, high] = [rows[row - 1], rows[row]];
      for (let i = 1; i < Math.max(low.length, high.length); i++) {
        if (low.length > 1) this.#indices.push(low[i - 1], low[i], high[i] ?? high[0]);
        if (high.length > 1) this.#indices.push(low[i - 1] ?? low[0], high[i], high[i - 1]);
      }
    }
  }

  tube({ curve, rings, sides, radius, shade, tiling: [copies, repeat] }: Tube): void {
    const across = new Vector3(0.6, 0.01, 0.8);
    let last = curve(rings[0]);
    let run = 0;
    const rows = rings.map((along) => {
      const centre = curve(along);
      const tangent = tangentOf(curve, along);
      across.projectOnPlane(tangent).normalize();
      run += centre.distanceTo(last);
      last = centre;
      return steps(sides).map((round) => {
        const out = across.clone().applyAxisAngle(tangent, round * TURN);
        const point = centre.clone().addScaledVector(out, radius(along, round * TURN));
        return this.vertex(point, out, round * copies, -run / repeat, shade(point, along));
      });
    });
    this.sheet(rows);
  }

  card({ curve, outline, side, width, columns, fold, normal, shade }: Card): void {
    const rows = outline.map(([along, share]) => {
      const centre = curve(along);
      const right = side(along);
      const face = right.clone().cross(tangentOf(curve, along)).normalize();
      return (share === 0 ? [0] : columns).map((column) => {
        const out = column * share;
        const point = centre
          .clone()
          .addScaledVector(right, (out * width) / 2)
          .addScaledVector(face, ((fold?.(Math.abs(out)) ?? 0) * width) / 2);
        return this.vertex(point, normal(point, face), 0.5 + out / 2, 1 - along, shade(point, along));
      });
    });
    this.sheet(rows);
  }

  build(): Geometry {
    return geometry({
      positions: this.#positions,
      normals: this.#normals,
      uvs: this.#uvs,
      colors: this.#colors,
      indices: this.#indices,
    });
  }
}
