import { Vector3 } from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import { croppedSize } from '../curved.ts';
import type { Eye, FisheyeProjection, Mask, PlaneProjection, Projection } from '../layout/types.ts';
import type { Pane } from '../panes.ts';

type Pen = OffscreenCanvasRenderingContext2D;

const LONGEST_SIDE = 4096;
const GROUND: Record<Eye, string> = { centre: '#20242b', left: '#33201f', right: '#1b2c33' };
const [MINOR, MAJOR] = ['#8b929d', '#ffffff'];
const BARS = ['#fff', '#ff0', '#0ff', '#0f0', '#f0f', '#f00', '#00f', '#000'];
/** Degrees between the lines of a curved screen. */
const ANGLE = 10;

/** A grid that runs on across neighbouring screens, with the screen's name and its eye. */
export function testPattern({ window, screen }: Pane, eye: Eye): Mask {
  const { projection, viewport } = screen;
  const full: Vec2 = [window.size[0] * viewport[2], window.size[1] * viewport[3]];
  const shape = projection.type === 'fisheye' ? croppedSize(projection).map((side) => side * Math.max(...full)) : full;
  const [width, height] = shape.map((side) => Math.ceil(side * Math.min(1, LONGEST_SIDE / Math.max(...shape))));
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }) as Pen;
  pen.fillStyle = GROUND[eye];
  pen.fillRect(0, 0, width, height);
  const lines = projection.type === 'fisheye' ? drawRings(pen, projection) : drawGrid(pen, linesOf(projection));
  pen.strokeStyle = '#ffd23f';
  pen.lineWidth = 4 * weightOf(pen);
  if (projection.type !== 'fisheye') pen.strokeRect(0, 0, width, height);
  const machine = window.machine ? ` on ${window.machine}` : '';
  drawCard(pen, screen.name, `${window.name}${machine} · ${window.size.join(' × ')} · ${lines}`, eye);
  return { width, height, data: new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer) };
}

function weightOf({ canvas }: Pen): number {
  return Math.max(1, Math.round(Math.min(canvas.width, canvas.height) / 700));
}

/** What is measured at the left and right edges, and at the top and bottom. */
interface Lines {
  readonly across: Vec2;
  readonly down: Vec2;
  readonly step: number;
  /** Each so many lines, one is brighter. */
  readonly major: number;
  readonly caption: string;
}

function linesOf(projection: Exclude<Projection, FisheyeProjection>): Lines {
  if (projection.type === 'plane') return linesOnWall(projection);
  if (projection.type === 'frustum') {
    const { left, right, top, bottom } = projection;
    return { across: [left, right], down: [top, bottom], step: 0.1, major: 5, caption: 'tangents of 0.1' };
  }
  const [arc, high] =
    projection.type === 'cylinder'
      ? [projection.arc, (projection.height / projection.radius) * (180 / Math.PI)]
      : [360, 180];
  return { across: [-arc / 2, arc / 2], down: [high / 2, -high / 2], step: ANGLE, major: 9, caption: `${ANGLE}° grid` };
}

/** They are the room's own coordinates, so that they meet at the corners. */
function linesOnWall({ lowerLeft, lowerRight, upperLeft }: PlaneProjection): Lines {
  const [corner, right, up] = [lowerLeft, lowerRight, upperLeft].map((point) => new Vector3(...point));
  const along = (from: Vector3, to: Vector3): Vec2 => {
    const axis = to.clone().sub(from).normalize();
    return [from.dot(axis), to.dot(axis)];
  };
  const shorter = Math.min(corner.distanceTo(right), corner.distanceTo(up));
  const step = shorter < 1 ? 0.1 : shorter < 8 ? 0.25 : 10 ** Math.floor(Math.log10(shorter / 8));
  const major = step === 0.25 ? 4 : 10;
  return { across: along(corner, right), down: along(up, corner), step, major, caption: `${step} m grid` };
}

function drawGrid(pen: Pen, { across, down, step, major, caption }: Lines): string {
  const { width, height } = pen.canvas;
  const weight = weightOf(pen);
  for (const [axis, [from, to]] of [across, down].entries()) {
    for (let line = Math.ceil(Math.min(from, to) / step); line * step <= Math.max(from, to); line++) {
      const at = Math.round(((line * step - from) / (to - from)) * (axis === 0 ? width : height));
      const half = line % major === 0 ? weight : weight / 2;
      pen.fillStyle = line % major === 0 ? MAJOR : MINOR;
      if (axis === 0) pen.fillRect(Math.floor(at - half), 0, 2 * half, height);
      else pen.fillRect(0, Math.floor(at - half), width, 2 * half);
    }
  }
  return caption;
}

function drawRings(pen: Pen, projection: FisheyeProjection): string {
  const [left, , , top] = projection.crop;
  const radius = pen.canvas.width / croppedSize(projection)[0] / 2;
  const [x, y] = [radius * (1 - 2 * left), radius * (1 - 2 * top)];
  const stroke = (degrees: number, trace: () => void): void => {
    pen.strokeStyle = degrees % 30 === 0 ? MAJOR : MINOR;
    pen.lineWidth = weightOf(pen) * (degrees % 30 === 0 ? 2 : 1);
    pen.beginPath();
    trace();
    pen.stroke();
  };
  for (let degrees = ANGLE; degrees <= projection.fov / 2; degrees += ANGLE)
    stroke(degrees, () => pen.arc(x, y, (2 * radius * degrees) / projection.fov, 0, 2 * Math.PI));
  for (let degrees = 0; degrees < 360; degrees += ANGLE) {
    const [across, down] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
    stroke(degrees, () => {
      pen.moveTo(x, y);
      pen.lineTo(x + radius * across, y + radius * down);
    });
  }
  return `${ANGLE}° grid`;
}

/** Each eye's word has a side to itself, so that one that leaks to the other eye shows at once. */
function drawCard(pen: Pen, name: string, details: string, eye: Eye): void {
  const { width, height } = pen.canvas;
  const unit = Math.min(width / 100, height / 70);
  const [left, top] = [width / 2 - 32 * unit, height / 2 - 19 * unit];
  const write = (text: string, x: number, y: number, size: number, most: number): void => {
    pen.font = `600 ${size * unit}px system-ui, sans-serif`;
    pen.fillText(text, left + x * unit, top + y * unit, most * unit);
  };
  pen.fillStyle = '#000';
  pen.fillRect(left, top, 64 * unit, 38 * unit);
  Object.assign(pen, { fillStyle: '#fff', textAlign: 'center', textBaseline: 'middle' });
  write(name, 32, 7.5, 9, 60);
  write(details, 32, 15.5, 2.8, 60);
  write(
    { left: 'LEFT EYE', right: 'RIGHT EYE', centre: 'both eyes' }[eye],
    { left: 16, centre: 32, right: 48 }[eye],
    23,
    5,
    30,
  );
  const band = (colors: readonly string[], y: number): void => {
    for (const [index, color] of colors.entries()) {
      pen.fillStyle = color;
      pen.fillRect(
        left + (index * 64 * unit) / colors.length,
        top + y * unit,
        (64 * unit) / colors.length + 0.5,
        4.5 * unit,
      );
    }
  };
  band(BARS, 29);
  band(
    Array.from({ length: 16 }, (_, level) => `#${level.toString(16).repeat(3)}`),
    33.5,
  );
}
