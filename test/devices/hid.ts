// Stand-ins for WebHID devices, described as Chromium describes real ones.

/** It may run in a page, so it uses nothing from outside itself. It leaves the global `bench`. */
export function installHid() {
  const item = (usages, reportSize, logicalMinimum, logicalMaximum, more = {}) => ({
    usages,
    reportSize,
    reportCount: usages.length || 1,
    logicalMinimum,
    logicalMaximum,
    unitExponent: 0,
    ...more,
  });
  const pid = (...ids) => ids.map((id) => 0xf0000 + id);
  const choice = (...ids) => item(pid(...ids), 8, 1, ids.length, { isArray: true, reportCount: 1 });
  const block = item(pid(0x22), 8, 1, 40);
  const padding = (bits) => item([], bits, 0, 0);
  const report = (reportId, ...items) => ({ reportId, items });
  // Constant, square, sine, spring and damper, but no friction.
  const types = choice(0x26, 0x30, 0x31, 0x40, 0x41);
  const inputReports = [
    report(
      1,
      item([0x10030, 0x10031], 10, -512, 511),
      item([0x10039], 4, 0, 7),
      item([0x10035, 0x10036], 8, 0, -1),
      item([], 1, 0, 1, { isRange: true, usageMinimum: 0x90001, usageMaximum: 0x90008, reportCount: 8 }),
    ),
  ];
  const forces = (axes) => ({
    outputReports: [
      report(
        1,
        block,
        types,
        item(pid(0x50), 16, 0, 32767, { unitExponent: -3 }),
        item(pid(0x52), 8, 0, 255),
        item([...axes, ...pid(0x56)], 1, 0, 1),
        padding(7 - axes.length),
        item([0xa0001], 16, 0, 36000),
      ),
      report(
        3,
        block,
        item(pid(0x23), 8, 0, 1),
        item(pid(0x60, 0x61, 0x62), 8, -100, 100),
        item(pid(0x63, 0x64, 0x65), 8, 0, 200),
      ),
      report(4, block, item(pid(0x70), 8, 0, 200), item(pid(0x72), 16, 0, 32767, { unitExponent: -4 })),
      report(5, block, item(pid(0x70), 16, -10000, 10000)),
      report(10, block, choice(0x79, 0x7a, 0x7b), item(pid(0x7c), 8, 0, 255)),
      report(11, block),
      report(12, choice(0x97, 0x98, 0x99, 0x9a)),
    ],
    featureReports: [report(1, types), report(2, block, choice(0x8c, 0x8d, 0x8e))],
  });

  class Device extends EventTarget {
    opened = false;
    /** Each report that it was sent, as its id and its bytes. */
    sent = [];
    /** The blocks that hold an effect, those that are playing, and how many there is room for. */
    blocks = new Set();
    playing = new Set();
    room = 8;
    #loaded = [];

    constructor(productName, vendorId, productId, usage, reports = {}) {
      super();
      Object.assign(this, { productName, vendorId, productId, collections: [{ usagePage: 1, usage, ...reports }] });
    }
    async open() {
      if (this.opened || this.isBusy) throw new Error('Failed to open the device.');
      this.opened = true;
    }
    async close() {
      this.opened = false;
    }
    async sendReport(id, data) {
      if (!this.opened || this.isBusy) throw new Error('Failed to write the report.');
      this.sent.push([id, ...data]);
      if (id === 10) this.playing[data[1] === 3 ? 'delete' : 'add'](data[0]);
      if (id === 11) this.blocks.delete(data[0]);
      if (id === 12 && data[0] >= 3) this.playing.clear();
    }
    async sendFeatureReport(id, data) {
      this.sent.push(['feature', id, ...data]);
      let free = 1;
      while (this.blocks.has(free)) free++;
      this.#loaded = free > this.room ? [0, 2] : [free, 1];
      if (free <= this.room) this.blocks.add(free);
    }
    async receiveFeatureReport(id) {
      return new DataView(Uint8Array.of(id, ...this.#loaded).buffer);
    }
    say(reportId, values) {
      const data = new DataView(values.buffer);
      if (this.opened) this.dispatchEvent(Object.assign(new Event('inputreport'), { reportId, data }));
    }
  }

  const bench = {
    /** Those that the page may use, and those that the user will choose when asked. */
    allowed: [],
    choice: [],
    navigator: new Device('SpaceNavigator', 0x046d, 0xc626, 8),
    wireless: new Device('SpaceMouse Wireless', 0x256f, 0xc62e, 8),
    mouse: new Device('USB Receiver', 0x046d, 0xc52b, 2),
    cadMouse: new Device('CadMouse', 0x256f, 0xc650, 2),
    stick: new Device('Force Stick', 0x1209, 0x0001, 4, { inputReports, ...forces([0x10030, 0x10031]) }),
    wheel: new Device('Force Wheel', 0x1209, 0x0002, 4, { inputReports, ...forces([0x10030]) }),
    plug(device, type = 'connect') {
      bench.allowed = bench.allowed.filter((other) => other !== device).concat(type === 'connect' ? [device] : []);
      if (type !== 'connect') device.opened = false;
      hid.dispatchEvent(Object.assign(new Event(type), { device }));
    },
    async until(isSo) {
      while (!isSo()) await new Promise((resolve) => setTimeout(resolve));
    },
  };
  const hid = Object.assign(new EventTarget(), {
    getDevices: async () => bench.allowed,
    async requestDevice() {
      if (!navigator.userActivation.isActive)
        throw new DOMException('Must be handling a user gesture', 'SecurityError');
      bench.allowed.push(...bench.choice);
      return bench.choice;
    },
  });
  if (globalThis.document) Object.defineProperty(navigator, 'hid', { value: hid, configurable: true });
  globalThis.bench = bench;
  return bench;
}
