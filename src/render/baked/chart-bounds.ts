import { int } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';

/**
 * The box of the chart that each vertex is in, found by the vertex's texel. An antialiased edge is shaded beyond its
 * triangle, and would read another chart's light. Centroid sampling should prevent that, but does not on every driver.
 */
export class ChartBounds {
  /** For each texel of each geometry's tile, the address of a box. */
  readonly #texels = new Table<Uint32Array>(new Uint32Array(0));
  readonly #boxes = new Table<Float32Array>(new Float32Array(0));
  readonly #known = new Map<GeometryData, number>();
  #texelCount = 0;
  #boxCount = 0;

  clear(): void {
    this.#known.clear();
    this.#texelCount = this.#boxCount = 0;
  }

  /** Of the first texel of a geometry whose `uvs1` span a tile of that size. */
  addressOf(values: GeometryData, size: Vec2): number {
    const address = this.#known.get(values) ?? this.#add(values, size);
    this.#known.set(values, address);
    return address;
  }

  #add({ uvs1 = new Float32Array(), indices }: GeometryData, [width, height]: Vec2): number {
    const [first, count] = [this.#texelCount, width * height];
    const within = (share: number, side: number): number => Math.max(0, Math.min(side - 1, Math.floor(share * side)));
    const texelOf = (vertex: number): number =>
      within(uvs1[vertex * 2 + 1], height) * width + within(uvs1[vertex * 2], width);
    // Charts share no texel, so the texels that triangles join are one chart's.
    const parents = new Uint32Array(count).map((_, texel) => texel);
    const chartOf = (vertex: number): number => {
      let texel = texelOf(vertex);
      for (; parents[texel] !== texel; texel = parents[texel]) parents[texel] = parents[parents[texel]];
      return texel;
    };
    for (let at = 0; at < (indices?.length ?? uvs1.length / 2); at++)
      parents[chartOf(indices?.[at] ?? at)] = chartOf(indices?.[at - (at % 3)] ?? at - (at % 3));

    const texels = this.#texels.reserve(first + count);
    const charts = new Map<number, { address: number; box: number[] }>();
    for (let vertex = 0; vertex < uvs1.length / 2; vertex++) {
      const [root, u, v] = [chartOf(vertex), uvs1[vertex * 2], uvs1[vertex * 2 + 1]];
      const { address, box } = charts.get(root) ?? { address: this.#boxCount++, box: [u, v, u, v] };
      charts.set(root, {
        address,
        box: [Math.min(box[0], u), Math.min(box[1], v), Math.max(box[2], u), Math.max(box[3], v)],
      });
      texels[first + texelOf(vertex)] = address;
    }
    for (const { address, box } of charts.values()) this.#boxes.reserve(address + 1).set(box, address * 4);
    this.#boxes.mark(this.#boxCount - charts.size, charts.size);
    this.#texels.mark(first, count);
    this.#texelCount += count;
    return first;
  }

  /** The least and the greatest coordinates in the chart of a vertex. */
  read(address: Node<'int'>, uv: Node<'vec2'>, size: Node<'vec2'>): Node<'vec4'> {
    const { x, y } = uv.mul(size);
    return this.#boxes.read(int(this.#texels.read(address.add(int(y).mul(int(size.x))).add(int(x))).x));
  }

  upload(device: Device): void {
    this.#texels.upload(device);
    this.#boxes.upload(device);
  }

  dispose(): void {
    this.#texels.dispose();
    this.#boxes.dispose();
  }
}
