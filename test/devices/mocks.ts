// Stand-ins for a VRPN server and a DTrack controller, on loopback. They share no code with the engine.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';

export const ints = (...values) => pack(values, 4, 'writeInt32BE');
export const doubles = (...values) => pack(values, 8, 'writeDoubleBE');

function pack(values, size, method) {
  const bytes = Buffer.alloc(values.length * size);
  for (const [index, value] of values.entries()) bytes[method](value, index * size);
  return bytes;
}

export const vrpnCookie = (version = '07.38') => Buffer.from(`vrpn: ver. ${version}  0\0\0\0\0\0`, 'latin1');

/** The padding is not zeros, as VRPN's need not be. */
export function vrpnFrame(sender, type, payload, time = Date.now() / 1000) {
  const header = ints(24 + payload.length, 0, Math.floor((time % 1) * 1e6), sender, type, 0);
  header.writeUInt32BE(Math.floor(time), 4);
  return Buffer.concat([header, payload, Buffer.alloc(-payload.length & 7, 0xa5)]);
}

/** `kind` is -1 for a sender, and -2 for a type. */
export function vrpnName(kind, id, name) {
  const text = Buffer.from(`${name}\0`);
  return vrpnFrame(id, kind, Buffer.concat([ints(text.length), text]));
}

function fieldsOf(type, payload) {
  const f = (from, count = 1) => Array.from({ length: count }, (_, at) => payload.readFloatBE(4 * (from + at)));
  if (type === 'Plane') {
    const [offset, spring, damping, dynamicFriction, staticFriction] = f(3, 5);
    const [index, recoveryCycles] = [payload.readInt32BE(32), payload.readInt32BE(36)];
    const isStop = f(0, 4).every((value) => value === 0);
    return { normal: f(0, 3), offset, spring, damping, dynamicFriction, staticFriction, index, recoveryCycles, isStop };
  }
  if (type === 'Force_Field') {
    const isStop = payload.every((byte) => byte === 0);
    return { origin: f(0, 3), force: f(3, 3), jacobian: f(6, 9), radius: f(15)[0], isStop };
  }
  const [normalAdhesion, lateralAdhesion, textureAmplitude, textureWavelength, buzzAmplitude, buzzFrequency] = f(0, 6);
  return { normalAdhesion, lateralAdhesion, textureAmplitude, textureWavelength, buzzAmplitude, buzzFrequency };
}

/** Reads what a client sends, and calls `take(sender, type, payload)`. Returns the function that is given its bytes. */
export function clientReader(take) {
  const names = { '-1': [], '-2': [] };
  let [held, at] = [Buffer.alloc(0), 24];
  return (chunk) => {
    held = Buffer.concat([held, chunk]);
    while (held.length >= at + 24) {
      const [length, sender, type] = [0, 12, 16].map((offset) => held.readInt32BE(at + offset));
      const end = at + ((length + 7) & ~7);
      if (held.length < end) break;
      const payload = held.subarray(at + 24, at + length);
      [held, at] = [held.subarray(end), 0];
      if (type in names) names[type][sender] = payload.toString('utf8', 4, 3 + payload.readInt32BE(0));
      else take(names[-1][sender], names[-2][type], payload);
    }
  };
}

/** A report goes to the clients that are there: wait for `connected()` first, or send it from `every`. */
export class MockVrpn {
  port = 0;
  /** `{ sender, type: 'Plane' | 'Plane2' | 'Force_Field', payload, time, isStop, ...fields }`, by `performance.now()`. */
  forces = [];
  pings = 0;
  answersPings = true;
  /** Links that have been made, in all. */
  links = 0;
  /** What a client is sent first. */
  greeting = vrpnCookie();
  onForce = null;
  readonly clients = new Set<Socket>();
  #server: Server;
  #names = { '-1': ['VRPN Control'], '-2': ['VRPN_Connection_Got_Connection'] };
  #timers = [];

  static async start() {
    const mock = new MockVrpn();
    await mock.listen();
    return mock;
  }

  get address() {
    return `127.0.0.1:${this.port}`;
  }

  /** After `stop`, on the same port. */
  async listen() {
    this.#server = createServer({ noDelay: true }, (socket) => this.#accept(socket)).listen(this.port, '127.0.0.1');
    await once(this.#server, 'listening');
    this.port = this.#server.address().port;
  }

  /** Cuts every link, and stops listening. Ids are dealt afresh afterwards, as by a new process. */
  async stop() {
    for (const socket of this.clients) socket.destroy();
    this.clients.clear();
    this.#names = { '-1': ['VRPN Control', `Spare${this.links}`], '-2': [] };
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async restart() {
    await this.stop();
    await this.listen();
  }

  close() {
    for (const timer of this.#timers) clearInterval(timer);
    return this.stop();
  }

  async connected(count = 1) {
    while (this.clients.size < count) await new Promise((resolve) => setTimeout(resolve, 5));
  }

  /** Until `close`, or until the function that is returned is called. */
  every(milliseconds, send) {
    const timer = setInterval(send, milliseconds);
    this.#timers.push(timer);
    return () => clearInterval(timer);
  }

  pose(device, sensor, position, rotation = [0, 0, 0, 1], time = undefined) {
    const payload = Buffer.concat([ints(sensor, sensor), doubles(...position, ...rotation)]);
    this.send(device, 'vrpn_Tracker Pos_Quat', payload, time);
  }

  button(device, button, pressed) {
    this.send(device, 'vrpn_Button Change', ints(button, Number(pressed)));
  }

  buttons(device, states) {
    this.send(device, 'vrpn_Button States', ints(states.length, ...states.map(Number)));
  }

  analog(device, channels) {
    this.send(device, 'vrpn_Analog Channel', doubles(channels.length, ...channels));
  }

  force(device, force) {
    this.send(device, 'vrpn_ForceDevice Force', doubles(...force));
  }

  forceError(device, code) {
    this.send(device, 'vrpn_ForceDevice Force_Error', ints(code));
  }

  send(device, type, payload, time = undefined) {
    this.raw(vrpnFrame(this.#idOf(-1, device), this.#idOf(-2, type), payload, time));
  }

  raw(bytes) {
    for (const socket of this.clients) socket.write(bytes);
  }

  #idOf(kind, name) {
    const names = this.#names[kind];
    if (!names.includes(name)) this.raw(vrpnName(kind, names.push(name) - 1, name));
    return names.indexOf(name);
  }

  #accept(socket) {
    this.links++;
    this.clients.add(socket);
    socket.on('error', () => {}).on('close', () => this.clients.delete(socket));
    socket.write(this.greeting);
    for (const kind of [-1, -2]) {
      for (const [id, name] of this.#names[kind].entries()) socket.write(vrpnName(kind, id, name));
    }
    const take = (sender, name, payload) => {
      if (name === 'vrpn_Base ping_message') {
        this.pings++;
        if (this.answersPings) this.send(sender, 'vrpn_Base pong_message', Buffer.alloc(0));
      }
      const type = /^vrpn_ForceDevice (Plane2?|Force_Field)$/.exec(name)?.[1];
      if (!type) return;
      this.forces.push({ sender, type, payload, time: performance.now(), ...fieldsOf(type, payload) });
      this.onForce?.(this.forces.at(-1));
    };
    socket.on('data', clientReader(take));
  }
}

/** A UDP port of 127.0.0.1 that was free a moment ago. */
export async function freeUdpPort() {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  const { port } = socket.address();
  await new Promise((resolve) => socket.close(resolve));
  return port;
}

const UNTURNED = [1, 0, 0, 0, 1, 0, 0, 0, 1];

/**
 * One frame of DTrack's text. Each thing is `{ id, position, matrix?, quality? }`, in millimetres, with the matrix column
 * by column. A Flystick also has `buttons`, a list of booleans, and `axes`.
 */
export function dtrackFrame(frame, { bodies = [], markers = [], flysticks = [] }) {
  const blocks = (...lists) => lists.map((list) => `[${list.join(' ')}]`).join('');
  const body = ({ id, position, matrix = UNTURNED, quality = 1 }) =>
    blocks([id, quality], [...position, 0, 0, 0], matrix);
  const marker = ({ id, position, quality = 1 }) => blocks([id, quality], position);
  const flystick = ({
    id,
    position,
    matrix = UNTURNED,
    quality = 1,
    buttons = Array(6).fill(false),
    axes = [0, 0],
  }) => {
    const bits = buttons.reduce((sum, pressed, bit) => sum + Number(pressed) * 2 ** bit, 0);
    return blocks([id, quality, buttons.length, axes.length], position, matrix, [bits, ...axes]);
  };
  return [
    `fr ${frame}`,
    `ts ${(frame / 60).toFixed(6)}`,
    ['6d', bodies.length, ...bodies.map(body)].join(' '),
    ['6df2', flysticks.length, flysticks.length, ...flysticks.map(flystick)].join(' '),
    ['3d', markers.length, ...markers.map(marker)].join(' '),
    '',
  ].join('\r\n');
}

/** Sends to `port` of 127.0.0.1. Datagrams that come before the engine listens are lost, so send from `every`. */
export class MockDtrack {
  port: number;
  frame = 0;
  #socket = createSocket('udp4').bind(0, '127.0.0.1');
  #timers = [];

  /** With no port, it picks one for the engine to listen on. */
  static async start(port = undefined) {
    const mock = new MockDtrack();
    mock.port = port ?? (await freeUdpPort());
    return mock;
  }

  send(things) {
    return this.raw(dtrackFrame(++this.frame, things));
  }

  raw(text) {
    return new Promise((resolve) => this.#socket.send(text, this.port, '127.0.0.1', resolve));
  }

  every(milliseconds, send) {
    const timer = setInterval(send, milliseconds);
    this.#timers.push(timer);
    return () => clearInterval(timer);
  }

  close() {
    for (const timer of this.#timers) clearInterval(timer);
    return new Promise((resolve) => this.#socket.close(resolve));
  }
}
