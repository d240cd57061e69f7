import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectExtent, isLit, onBothBackends, Shot, toLinear } from '../render/stage.ts';

/** The share of their light that two pictures do not have in common, in blocks of so many pixels a side. */
function mismatch(a: Shot, b: Shot, block = 1): number {
  let [differing, total] = [0, 0];
  for (let y = 0; y < a.height; y += block)
    for (let x = 0; x < a.width; x += block)
      for (let channel = 0; channel < 3; channel++) {
        const sums = [a, b].map((shot) => {
          let sum = 0;
          for (let i = 0; i < block * block; i++) sum += shot.at(x + (i % block), y + Math.floor(i / block))[channel];
          return sum;
        });
        differing += Math.abs(sums[0] - sums[1]);
        total += sums[0] + sums[1];
      }
  return differing / total;
}

function lightOf(shot: Shot): number {
  let sum = 0;
  shot.share(([red]) => {
    sum += toLinear(red);
    return true;
  });
  return sum;
}

const SCRIPTS = [
  ['Office fjord AVATAR', 'ltr'],
  ['مرحبا (abc 12) بالعالم', 'rtl'],
  ['see שלום עולם, 3 times', 'ltr'],
  ['क्षत्रिय हिन्दी किताब', 'ltr'],
  ['ภาษาไทยที่นี่น้ำ', 'ltr'],
  ['日本語、한국어。', 'ltr'],
  ['Vie\u0323\u0302t Z\u0351a\u0330\u0301l 🔥👍🏽🇯🇵', 'ltr'],
  ['<b>&amp;</b>', 'ltr'],
];
/** A card with no letters, 1.8 ems by 2. */
const CARD = { text: '\n', size: 0.25, lineHeight: 0.1, padding: 0.9, cornerRadius: 0, background: 'white' };

onBothBackends((stage) => {
  test("each script matches the browser's own drawing of the whole line", async () => {
    for (const [text, direction] of SCRIPTS) {
      const shot = await stage.draw((s, text) => {
        s.resize(384, 64);
        s.hud ??= s.world.spawn();
        s.hud.add(s.HudText({ text, size: 32, margin: 8, lineHeight: 1.5 }));
      }, text);
      const paint = (s, [text, direction]) =>
        s.reference((context) => {
          Object.assign(context, { font: '100px sans-serif', direction, textAlign: 'left' });
          const { fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText('x');
          context.setTransform(
            0.32,
            0,
            0,
            0.32,
            8,
            32 + Math.round(0.16 * (fontBoundingBoxAscent - fontBoundingBoxDescent)),
          );
          context.fillText(text, 0, 0);
        });
      const reference = new Shot(await stage.read(paint, [text, direction]));
      expect(mismatch(shot, reference, 2), text).toBeLessThan(0.1);
    }
  });

  test('from 5 cm, a letter has the edges that the browser gives it at that size', async () => {
    const shot = await stage.draw((s) => {
      s.resize(256, 256);
      s.camera.add(s.Camera({ fov: 90, near: 0.01 })).setPosition(4e6 + 0.2, -0.5, 0.05);
      s.world.spawn({ position: [4e6, 0, 0] }, s.Text({ text: '&', size: 1, anchor: 'top-left', lineHeight: 1 }));
    });
    const reference = await stage.read((s) =>
      s.reference((context) => {
        context.font = '100px sans-serif';
        const { fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText('x');
        context.setTransform(
          25.6,
          0,
          0,
          25.6,
          128 - 0.2 * 2560,
          128 + 12.8 * (fontBoundingBoxAscent - fontBoundingBoxDescent),
        );
        context.fillText('&', 0, 0);
      }),
    );
    const exact = new Shot(reference);
    const isGrey = ([red]) => red > 20 && red < 235;
    expect(exact.share(isGrey)).toBeGreaterThan(0.002);
    expect(shot.share(isGrey)).toBeLessThan(1.6 * exact.share(isGrey));
    expect(shot.difference(exact, 160)).toBe(0);
  });

  test.each([
    ['far away', 0, 0.09],
    ['at a grazing angle', -1.45, 0.5],
  ])('%s, text keeps its light as it slides across pixels', async (_, tilt, size) => {
    await stage.read(
      (s, [tilt, size]) => {
        s.sign = s.world.spawn({}, s.Text({ text: 'Illumination', size, color: [0.25, 0.25, 0.25] })).rotateX(tilt);
      },
      [tilt, size],
    );
    const lights = [];
    for (let step = 0; step < 5; step++)
      lights.push(lightOf(await stage.draw((s, shift) => s.sign.setPosition(shift, shift, 0), step / 160)));
    expect(Math.min(...lights)).toBeGreaterThan(0.1);
    expect(Math.max(...lights) / Math.min(...lights)).toBeLessThan(1.12);
  });

  test('anchors, facing and a size in pixels put the box where the formula does', async () => {
    const place = (changes) => stage.draw((s, values) => s.card.add(s.Text(values)), { ...CARD, ...changes });
    await stage.read((s) => {
      s.card = s.world.spawn({ position: [0.25, 0, 0] });
    });
    const isCard = ([red]) => red > 180;
    expectExtent((await place({ anchor: 'bottom-right' })).extent(isCard), [-0.2, 0, 0.25, 0.5]);
    await stage.read((s) => void s.card.rotateY(Math.PI / 3));
    expectExtent((await place({})).extent(isCard), [0.1375, -0.25, 0.3625, 0.25]);
    expectExtent((await place({ facing: 'eye' })).extent(isCard), [0.025, -0.25, 0.475, 0.25]);
    for (const z of [3, 300]) {
      await stage.read((s, z) => void s.camera.add(s.Camera()).setPosition(0.25, 0, z), z);
      expectExtent(
        (await place({ facing: 'eye', pixelSize: 10 })).extent(isCard),
        [-9, -10, 9, 10].map((pixels) => pixels / 32),
      );
    }
  });

  test('it keeps its colour under any exposure, shows on a wall, and is hidden by one unless on top', async () => {
    const shot = await stage.draw((s, card) => {
      s.environment.set(s.Environment, { exposure: 0.001, toneMapping: 'aces' });
      s.panel({ color: 'black' });
      for (const [x, z, onTop] of [
        [-0.6, 0, false],
        [0, -1, false],
        [0.6, -1, true],
      ])
        s.world.spawn({ position: [x, 0, z] }, s.Text({ ...card, background: '#c86432', onTop }));
      s.panel({ color: 'blue', unlit: true, opacity: 0.5 }, { position: [-0.6, 0.5, 1], scale: 0.75 });
    }, CARD);
    expect([shot.on(-0.6, 0), shot.on(0, 0), shot.on(0.6, 0)]).toEqual([
      [200, 100, 50],
      [0, 0, 0],
      [200, 100, 50],
    ]);
    expect(toLinear(shot.on(-0.6, 0.2)[0])).toBeCloseTo(toLinear(200) / 2, 1);
  });

  test('a mirror turns it round, and a portal shows that of its own sector', async () => {
    const direct = await stage.draw((s) => {
      s.sign = s.world.spawn({}, s.Text({ text: 'Fg', size: 1 }));
    });
    const beyond = await stage.draw((s) => {
      const sector = s.world.spawn({ position: [0, 0, -1] }, s.Sector());
      s.sign.setParent(sector);
      s.door = s.world.spawn({ position: [0, 0, 1] }, s.Portal({ size: [1.9, 1.9], sector }));
    });
    expect(mismatch(beyond, direct)).toBeLessThan(0.01);
    const mirrored = await stage.draw((s) => {
      s.door.add(s.Portal({ size: [1.9, 1.9], mirror: true }));
      s.sign.setParent(null).setPosition(0, 0, 6).rotateY(Math.PI);
    });
    expect(mirrored.share(([red], x, y) => Math.abs(red - direct.at(63 - x, y)[0]) > 8)).toBe(0);
    expect((await stage.draw((s) => Object.assign(s.sign, { visible: false }))).share(isLit)).toBe(0);
  });

  test('thousands of texts take a few draws, and neither a counter nor ever new words fill the atlas', async () => {
    const figures = await stage.read(async (s) => {
      for (let i = 0; i < 3000; i++)
        s.world.spawn(
          { position: [(i % 50) / 25 - 1, Math.floor(i / 50) / 30 - 1, -i / 100] },
          s.Text({ text: `P-${i}`, size: 0.04 }),
        );
      s.engine.step();
      const { drawCalls, trianglesDrawn } = s.graphics.stats;
      for (const node of s.world.query(s.Text)) node.destroy();
      const hud = s.world.spawn({}, s.HudText({ text: 'Time 0123456789.', size: 40, width: 9000, anchor: 'center' }));
      s.resize(512, 16);
      s.engine.step();
      const { prototype } = OffscreenCanvasRenderingContext2D;
      const { fillText } = prototype;
      let painted = 0;
      prototype.fillText = function (...all) {
        painted++;
        fillText.apply(this, all);
      };
      for (let frame = 0; frame < 30; frame++) {
        hud.set(s.HudText, { text: `Time ${(frame * 7.31).toFixed(2)}` });
        s.engine.step();
      }
      const counter = painted;
      const bytes = [];
      for (let frame = 0; frame < 40; frame++) {
        const word = () => String.fromCharCode(...Array.from({ length: 9 }, () => s.engine.random.int(97, 122)));
        hud.set(s.HudText, { text: Array.from({ length: 30 }, word).join('\n'), lineHeight: 0.1 });
        s.engine.step();
        bytes.push(s.graphics.stats.gpuBytes);
      }
      prototype.fillText = fillText;
      hud.destroy();
      return { drawCalls, trianglesDrawn, counter, words: painted, growth: Math.max(...bytes) - bytes[0] };
    });
    expect(figures).toMatchObject({ drawCalls: 8, counter: 0 });
    expect(figures.trianglesDrawn).toBeGreaterThan(3000 * 8);
    // Those words cover 18 MB between them.
    expect(figures.words).toBeGreaterThan(900);
    expect(figures.growth).toBeLessThan(3e6);
  });

  test('text is whole after its atlas has been repacked, and after a lost device', async () => {
    const first = await stage.draw(
      (s) => void s.world.spawn({}, s.Text({ text: 'Ab 🔥', size: 0.6, outline: 0.05, outlineColor: 'red' })),
    );
    const repacked = await stage.draw((s) => {
      const hud = s.world.spawn();
      for (let frame = 0; frame < 12; frame++) {
        const text = String.fromCharCode(...Array.from({ length: 24 }, (_, i) => 0x4e00 + frame * 24 + i));
        hud.add(s.HudText({ text, size: 300, lineHeight: 0.1, width: 300, anchor: 'center', opacity: 0.1 }));
        s.engine.step();
      }
      hud.destroy();
    });
    expect(repacked.difference(first, 1)).toBe(0);
    const recovered = await stage.draw(async (s) => {
      const { canvas, renderer, backend } = s.graphics;
      const loser = backend === 'webgl2' && canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      if (!loser) return renderer.onDeviceLost({ message: 'unplugged' });
      loser.loseContext();
      await new Promise((resolve) =>
        canvas.addEventListener('webglcontextlost', () => setTimeout(resolve), { once: true }),
      );
      loser.restoreContext();
    });
    expect(recovered.difference(first, 1)).toBe(0);
    expect(await stage.takeWarnings()).toEqual(['device-lost']);
  });

  test('ready waits for a font that has yet to load, a later one is taken up, and a bad name is a warning', async () => {
    const bytes = readFileSync('/usr/share/fonts/truetype/noto/NotoSerif-Bold.ttf').toString('base64');
    const inFont = (font) => stage.draw((s, font) => void s.sign.add(s.Text({ text: 'Rag', size: 0.9, font })), font);
    await stage.read((s, bytes) => {
      s.sign = s.world.spawn();
      s.source = `url(data:font/ttf;base64,${bytes})`;
      document.fonts.add(new FontFace('Lazy', s.source));
    }, bytes);
    const [lazy, missing] = [await inFont('Lazy'), await inFont('Late')];
    expect(mismatch(lazy, missing)).toBeGreaterThan(0.2);
    const late = await stage.draw(async (s) => void document.fonts.add(await new FontFace('Late', s.source).load()));
    expect(late.difference(lazy, 0)).toBe(0);
    expect((await inFont('3; }')).difference(missing, 0)).toBe(0);
    expect(await stage.takeWarnings()).toEqual(['bad-font']);
  });

  test('the head-up display keeps to its corner of each view, and is there for screen readers as text', async () => {
    const shot = await stage.draw((s, card) => {
      s.resize(128, 64);
      s.engine.observer.setViews([{ viewport: [0, 0, 0.5, 1] }, { viewport: [0.5, 0, 0.5, 1] }]);
      s.panel({ color: 'black' }, { position: [0, 0, 4.8] });
      s.hud = s.world.spawn({}, s.HudText({ ...card, size: 10, anchor: 'bottom-right', margin: 4, offset: [-2, 0] }));
    }, CARD);
    expect(shot.box(isLit)).toEqual({ left: 40, top: 40, right: 121, bottom: 59 });
    expect(shot.share(isLit) * 128 * 64).toBe(2 * 18 * 20);
    await stage.read((s) => void [s.hud.set(s.HudText, { text: '<i>Fire!</i>', announce: true }), s.engine.step()]);
    // Playwright's own roles leave out a canvas's content, so Chromium is asked.
    const { nodes } = await (await stage.page.context().newCDPSession(stage.page)).send('Accessibility.getFullAXTree');
    const status = nodes.find(({ role, ignored }) => role?.value === 'status' && !ignored);
    expect(nodes.find(({ parentId }) => parentId === status.nodeId).name.value).toBe('<i>Fire!</i>');
    await stage.read((s) => void [s.hud.destroy(), s.engine.step()]);
    expect(await stage.page.locator('canvas *').count()).toBe(0);
  });

  test('labels are found and clicked where they are drawn, and dim or hide behind things', async () => {
    const shot = await stage.draw((s) => {
      s.resize(192, 192);
      const label = (name, background) =>
        s.world.spawn({ name }, s.Label({ text: name, background, color: 'black', cornerRadius: 0, behind: 'dim' }));
      s.labels = [label('red', 'red'), label('green', 'lime'), label('blue', 'blue')];
      s.clicks = [];
      s.stop = s.world.events.on(s.Label.events.click, ({ node, value }) => s.clicks.push(`${node.name} ${value}`));
    });
    const found = await stage.read((s) =>
      Array.from(
        { length: 192 * 192 },
        (_, i) => s.labelAt(s.engine, (i % 192) + 0.5, Math.floor(i / 192) + 0.5)?.name,
      ),
    );
    for (const [channel, name] of ['red', 'green', 'blue'].entries()) {
      const within = (x, y) => found[y * 192 + x] === name;
      expect(
        shot.share((colour, x, y) => within(x, y) && colour[channel] === 255) / shot.share((_, x, y) => within(x, y)),
      ).toBeGreaterThan(0.6);
    }
    const first = found.indexOf('green');
    await stage.page.mouse.click((first % 192) + 5, Math.floor(first / 192) + 5);
    await stage.page.mouse.click(2, 190);
    expect(await stage.read((s) => [s.engine.step(), s.stop(), s.clicks][2])).toEqual(['green mouse']);
    const behind = await stage.draw((s) => {
      s.panel({ color: 'black', unlit: true }, { position: [0, 0, 1], scale: 0.1 });
      s.labels[1].set(s.Label, { behind: 'hide' });
      s.labels[2].set(s.Label, { behind: 'show' });
    });
    const shares = [
      [0, 250],
      [0, 150],
      [1, 0],
      [2, 250],
    ].map(([channel, least]) => behind.share((colour) => colour[channel] > least) > 0);
    expect(shares).toEqual([false, true, false, true]);
  });

  test('two eyes see a label at the depth of its point', async () => {
    const shot = await stage.draw((s) => {
      s.resize(256, 128);
      const eyes = [0, 0.25].map((x) => s.world.spawn({ position: [x, 0, 2] }, s.Camera({ fov: 90 })));
      s.engine.observer.setViews(eyes.map((camera, i) => ({ camera, viewport: [i / 2, 0, 0.5, 1] })));
      s.world.spawn({}, s.Label({ text: 'A', background: 'red' }));
    });
    // A quarter of a metre, seen from 2 m with a focal length of 64 pixels.
    expect(shot.share(isLit)).toBeGreaterThan(0.01);
    expect(shot.share(([red], x, y) => x >= 8 && x < 128 && Math.abs(red - shot.at(x + 128 - 8, y)[0]) > 8)).toBe(0);
  });

  test('a running engine eases labels into place, and then stops drawing', async () => {
    const figures = await stage.read(async (s) => {
      s.world.spawn({}, s.Text({ text: 'Still', size: 0.4 }), s.HudText({ text: 'Hud' }));
      await s.engine.ready();
      s.engine.step();
      s.world.spawn({}, s.Label({ text: 'A', behind: 'dim' }));
      const [{ stats }, cursor] = [s.graphics, s.world.cursor({ drawn: true })];
      const start = stats.frames;
      cursor.take();
      s.engine.start();
      let [idle, ticks] = [0, 0];
      for (let last = -1; idle < 20 && ticks < 600; ticks++) {
        await s.graphics.finished();
        await new Promise(requestAnimationFrame);
        [idle, last] = [stats.frames === last ? idle + 1 : 0, stats.frames];
      }
      s.engine.stop();
      const wrote = !cursor.take().empty;
      cursor.close();
      return { eased: stats.frames - start > 1, idle, wrote };
    });
    expect(figures).toEqual({ eased: true, idle: 20, wrote: false });
  });

  test('a pinned element follows its node, wherever it is in the page', async () => {
    const places = await stage.read((s) => {
      const holder = document.body.appendChild(document.createElement('div'));
      holder.style.cssText = 'position:relative;margin:17px;border:3px solid';
      const elements = [document.body, holder].map((parent) => parent.appendChild(document.createElement('span')));
      const node = s.world.spawn();
      const stops = elements.map((element) => s.pinElement(s.engine, element, node));
      const places = [0.5, 3].flatMap((x) => {
        node.setPosition(x, 0.25, 0);
        s.engine.step();
        return elements.map(
          (element) =>
            element.style.visibility || [element.getBoundingClientRect().left, element.getBoundingClientRect().top],
        );
      });
      for (const stop of stops) stop();
      for (const element of [holder, ...elements]) element.remove();
      return places;
    });
    expect(places).toEqual([[48, 24], [48, 24], 'hidden', 'hidden']);
  });
}, 'test/ui/text-kit.ts');
