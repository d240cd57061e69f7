import { button, download, element } from '../../widgets/dom.ts';
import type { MenuItem } from '../../widgets/menu.ts';
import { isTaken } from '../controls/dom-input.ts';
import type { Mode } from '../controls/navigator.ts';
import { DebugTool } from '../debugging.ts';
import { Controllers } from '../devices/connect.ts';
import { DevicesPanel } from '../devices/panel.ts';
import { insidePanel } from '../inside/panel.ts';
import { RecordTool } from '../record/record-tool.ts';
import { offerCutOff } from '../replay/cut-off-notice.ts';
import { showRuns } from '../replay/replay-chrome.ts';
import { type Session, SPEED_RANGE } from '../session.ts';
import { TouchTool } from '../touch/touch-tool.ts';
import { HeadsetButtons } from '../vr/headset-buttons.ts';
import { StereoChoice } from '../vr/stereo-choice.ts';
import { followsIdle } from '../walk/walker.ts';
import { count, lengths } from './format.ts';
import { Hud } from './hud.ts';
import { LinkPrompt } from './link-prompt.ts';
import { help, Panels, warningList } from './panels.ts';
import { PartCard } from './part-card.ts';
import { SlideBar } from './slide-bar.ts';
import { SoundControls } from './sound.ts';
import { Statistics } from './statistics.ts';
import { Timeline } from './timeline.ts';
import { type Tool, Toolbar } from './toolbar.ts';
import { type Frame, UnitsBar } from './units.ts';
import { VisibilitySwitches } from './visibility.ts';

/** What a room adds. It takes the place of opening, saving, units and the timeline, which would only change a copy. */
export interface RoomParts {
  tools(panels: Panels): Tool[];
  readonly readout: HTMLElement;
  readonly footer: readonly HTMLElement[];
  /** At each frame. */
  follow(toolbar: Toolbar): void;
}

export interface ChromeActions {
  readonly edit: Tool;
  choose(kind: 'files' | 'folder'): void;
  reopen(frame: Frame): void;
  fail(title: string, error: unknown): void;
}

const WHILE_EDITING =
  /^(Warnings|Debugger|Open|Save|Orbit|Fly|Wireframe|Statistics|Record|Full screen|Chat|People|Help)/;

const SAVE_CHOICES = [
  ['World file', '.world.json'],
  ['Zip, with its models', '.zip'],
  ['GLB, for other programs', '.glb'],
];

/** Everything that lies over the picture, but for the cards. Its switches keep their state from scene to scene. */
export class Chrome {
  readonly root: HTMLElement;
  readonly pivot = element('div', { class: 'pivot', hidden: '' });
  readonly units = new UnitsBar(
    (frame) => this.#actions.reopen(frame),
    () => this.#toolbar.refresh(),
  );
  readonly #title = element('h1', { class: 'surface' }, 'Cyclorama');
  readonly #toolbar = new Toolbar(() => this.#session !== undefined);
  readonly #panels = new Panels((open) => {
    if (open) this.#session?.freeMouse();
    else if (this.#session?.play.active) this.#session.focus();
  });
  readonly #statistics = new Statistics();
  readonly #part = new PartCard(
    () => this.#session?.selection.select(null),
    (mark) => {
      const part = this.#session?.selection.part;
      if (part) this.#session?.marks.toggle(part, mark);
    },
  );
  readonly slides = new SlideBar();
  readonly #links = new LinkPrompt();
  readonly #hud = new Hud();
  readonly #sound = new SoundControls();
  readonly #devices = new DevicesPanel(this.#panels);
  readonly #touch = new TouchTool();
  readonly #debug = new DebugTool((error) => this.#actions.fail('Could not open the debugger', error));
  readonly #timeline = new Timeline();
  readonly #runs = element('div', { class: 'runs' });
  readonly #visibility = new VisibilitySwitches();
  readonly #headsets = new HeadsetButtons({
    panels: this.#panels,
    refresh: () => this.#toolbar.refresh(),
    fail: (title, error) => this.#actions.fail(title, error),
  });
  readonly #record = new RecordTool({
    panels: this.#panels,
    refresh: () => this.#toolbar.refresh(),
    fail: (title, error) => this.#actions.fail(title, error),
  });
  readonly #stereo = new StereoChoice((error) => this.#actions.fail('Could not show stereo', error));
  readonly #controllers = new Controllers(this.#panels);
  readonly #slider = element('input', {
    type: 'range',
    min: '-1',
    max: '1',
    step: '0.02',
    'aria-label': 'Flying speed',
  });
  readonly #speedText = element('output');
  readonly #speed = element('div', { class: 'speed surface', hidden: '' }, 'Speed', this.#slider, this.#speedText);
  readonly #warningCount = element('span');
  readonly #warningButton: HTMLButtonElement;
  readonly #actions: ChromeActions;
  readonly #room: RoomParts | undefined;
  #session: Session | undefined;
  #state = { mode: 'orbit' as Mode, wireframe: false, statistics: false };
  #shownSpeed = 0;
  /** Who had the controls when the toolbar was last drawn. */
  #shownControl = '';

  constructor(actions: ChromeActions, room?: RoomParts) {
    this.#room = room;
    this.#actions = actions;
    const warnings: Tool = {
      icon: 'warning',
      label: 'Warnings',
      key: '!',
      panel: true,
      offered: () => this.#warnings.length > 0,
      run: (source) => this.#panels.toggle(source, 'Warnings', () => warningList(this.#warnings)),
    };
    const top = this.#toolbar.bar('Viewer', [
      warnings,
      this.#sound.tool,
      this.#devices.tool,
      ...this.#headsets.tools,
      this.#debug.tool,
      actions.edit,
      ...this.#viewerTools(),
    ]);
    const bottom = this.#toolbar.bar('Scene', ...this.#sceneTools());
    this.#warningButton = this.#toolbar.buttonOf(warnings);
    this.#warningButton.classList.add('warnings');
    this.#warningButton.append(this.#warningCount);
    this.root = element(
      'div',
      { class: 'chrome' },
      element('header', {}, this.#title, top),
      element(
        'main',
        {},
        element('div', { class: 'readouts' }, this.#part.root, this.#statistics.root, room?.readout ?? ''),
        this.#panels.root,
      ),
      element(
        'footer',
        {},
        ...(room?.footer ?? []),
        this.#record.badge,
        this.#sound.notice,
        this.#touch.hint,
        this.#devices.notice,
        this.#hud.hint,
        this.units.root,
        this.#hud.height,
        this.#speed,
        this.#timeline.root,
        this.slides.root,
        this.#runs,
        bottom,
      ),
      this.#hud.crosshair,
      this.#links.root,
    );
    if (!room) void offerCutOff(this.#runs, actions.fail);
    this.#slider.addEventListener('input', () => {
      if (this.#session)
        this.#session.navigator.speed = this.#session.usualSpeed * SPEED_RANGE ** this.#slider.valueAsNumber;
    });
    addEventListener('keydown', (event) => {
      const { key, repeat, target } = event;
      // On a button, the space bar presses that.
      const isFree = !repeat && !isTaken(event) && !(target instanceof HTMLButtonElement);
      if (key === ' ' && isFree && !this.#timeline.root.hidden) this.#timeline.toggle();
      if (key !== 'Escape') return;
      if (!this.#panels.root.hidden) this.#panels.close();
      else if (!event.defaultPrevented) this.#session?.escape();
    });
    document.addEventListener('fullscreenchange', () => this.#toolbar.refresh());
    this.#toolbar.refresh();
  }

  /** The tools that are of use while the workbench hides the bars. */
  get menuItems(): MenuItem[] {
    return this.#toolbar.offered
      .filter(({ tool }) => WHILE_EDITING.test(tool.label))
      .map(({ tool: { label, icon, pressed }, press }) => ({
        ...{ icon, group: 'Viewer', note: pressed?.() ? '✓' : '', run: press },
        label: label === 'Save' ? 'Download' : label,
      }));
  }

  get #warnings(): string[] {
    return this.#session?.engine.reporter.reports.map(({ message }) => message) ?? [];
  }

  #viewerTools(): Tool[] {
    const choice = (label: string, kind: 'files' | 'folder'): HTMLElement =>
      button(
        {},
        () => {
          this.#panels.close();
          this.#actions.choose(kind);
        },
        label,
      );
    const panel = (title: string, content: () => Node[]) => ({
      label: title,
      always: true,
      panel: true,
      run: (source: HTMLElement) => this.#panels.toggle(source, title, content),
    });
    const helping: Tool = {
      icon: 'help',
      key: '?',
      ...panel('Help', () => help(this.#toolbar.shortcuts, !!this.#room)),
    };
    if (this.#room) return [...this.#room.tools(this.#panels), helping];
    return [
      { icon: 'open', key: 'O', ...panel('Open', () => [choice('Files…', 'files'), choice('A folder…', 'folder')]) },
      {
        icon: 'ruler',
        label: 'Units and up axis',
        key: 'U',
        offered: () => this.units.offered,
        pressed: () => !this.units.root.hidden,
        run: () => this.units.root.toggleAttribute('hidden'),
      },
      {
        icon: 'save',
        key: 'K',
        ...panel('Save', () =>
          SAVE_CHOICES.map(([label, extension]) => button({}, () => this.#save(extension), label)),
        ),
        always: false,
      },
      helping,
    ];
  }

  #sceneTools(): Tool[][] {
    const state = this.#state;
    const mode = (name: Mode) => ({
      pressed: () => state.mode === name && !this.#session?.play.active && !this.#session?.play.loading,
      run: () => {
        this.#session?.leavePlay();
        this.#change({ mode: name });
      },
    });
    const toggle = (name: 'wireframe' | 'statistics') => ({
      pressed: () => state[name],
      run: () => this.#change({ [name]: !state[name] }),
    });
    const timeline: Tool = {
      icon: 'timeline',
      label: 'Timeline',
      key: 'T',
      offered: () => this.#timeline.offered,
      pressed: () => !this.#timeline.root.hidden,
      run: () => this.#timeline.show(Boolean(this.#timeline.root.hidden)),
    };
    return [
      [
        { icon: 'orbit', label: 'Orbit', key: '1', ...mode('orbit') },
        { icon: 'fly', label: 'Fly', key: '2', ...mode('fly') },
        {
          icon: 'walk',
          label: 'Walk',
          key: '3',
          pressed: () => !!this.#session?.play.walking,
          run: () => this.#walk(),
        },
      ],
      [
        { icon: 'frame', label: 'Show everything', key: 'H', run: () => this.#session?.frameAll() },
        {
          icon: 'views',
          label: 'Viewpoints',
          key: 'V',
          panel: true,
          offered: () => (this.#session?.stage.viewpoints.length ?? 0) > 0,
          run: (source) => this.#panels.toggle(source, 'Viewpoints', () => this.#viewpointButtons()),
        },
        this.slides.tool,
        ...(this.#room ? [] : [timeline]),
        { icon: 'wireframe', label: 'Wireframe', key: 'X', ...toggle('wireframe') },
        {
          icon: 'section',
          label: 'Look inside',
          key: 'G',
          panel: true,
          run: (source) =>
            this.#panels.toggle(source, 'Look inside', () => (this.#session ? insidePanel(this.#session) : [])),
        },
        { icon: 'statistics', label: 'Statistics', key: 'I', ...toggle('statistics') },
        {
          icon: 'visibility',
          label: 'Culling and detail',
          key: 'C',
          panel: true,
          run: (source) => this.#panels.toggle(source, 'Culling and detail', () => this.#visibility.show()),
        },
      ],
      [
        {
          icon: 'stereo',
          label: 'Stereo',
          key: '6',
          panel: true,
          run: (source) => this.#panels.toggle(source, 'Stereo', () => this.#stereo.content),
        },
        this.#controllers.tool,
        this.#touch.tool,
        {
          icon: 'screenshot',
          label: 'Save a screenshot',
          key: 'P',
          // A headset's picture never reaches the canvas.
          offered: () => !this.#session?.headset?.mode,
          run: () => void this.#saveScreenshot(),
        },
        this.#record.tool,
        {
          icon: 'fullscreen',
          label: 'Full screen',
          key: 'F',
          always: true,
          offered: () => document.fullscreenEnabled === true,
          pressed: () => !!document.fullscreenElement,
          run: () => void (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen()),
        },
      ],
    ];
  }

  #viewpointButtons(): Node[] {
    const session = this.#session;
    if (!session) return [];
    const { viewpoints } = session;
    const tour = (): void => {
      this.#panels.close();
      if (viewpoints.touring) session.escape();
      else session.glideTo(viewpoints.startTour());
    };
    void viewpoints.prepare();
    return [
      ...session.stage.viewpoints
        .filter((camera) => !followsIdle(camera))
        .map((camera, index) =>
          button({}, () => camera.alive && session.glideTo(camera), camera.name || `Camera ${index + 1}`),
        ),
      ...(viewpoints.canTour
        ? [button({ class: 'tour' }, tour, viewpoints.touring ? 'End the tour' : 'Tour them all')]
        : []),
    ];
  }

  #walk(): void {
    this.#panels.close();
    this.#session?.walk().catch((error) => this.#actions.fail('Could not start walking', error));
  }

  async #save(extension: string): Promise<void> {
    this.#panels.close();
    try {
      const { saveScene } = await import('../save.ts');
      if (this.#session) download(...(await saveScene(this.#session, this.#title.textContent ?? '', extension)));
    } catch (error) {
      this.#actions.fail('Nothing was saved', error);
    }
  }

  async #saveScreenshot(): Promise<void> {
    try {
      const picture = await this.#session?.graphics.screenshot();
      if (picture) download(`${this.#title.textContent?.replace(/\.\w+$/, '')}.png`, picture);
    } catch (error) {
      this.#actions.fail('No screenshot was saved', error);
    }
  }

  #change(changes: Partial<{ mode: Mode; wireframe: boolean; statistics: boolean }>): void {
    const session = this.#session;
    const { mode, wireframe, statistics } = Object.assign(this.#state, changes);
    if (!session) return;
    session.navigator.mode = mode;
    this.#speed.hidden = mode !== 'fly' || session.play.active;
    if ('wireframe' in changes) session.showWireframe(wireframe);
    if ('statistics' in changes) this.#statistics.show(statistics ? session : undefined);
  }

  /** `arranged` says that a script or a world file decides what plays. */
  attach(session: Session, title: string, arranged: boolean): void {
    this.#links.attach(session);
    this.#session = session;
    this.#panels.close();
    this.retitle(title);
    this.#change({ ...this.#state, mode: session.firstMode ?? this.#state.mode });
    this.#visibility.attach(session.graphics);
    this.#headsets.attach(session);
    this.#debug.attach(session.engine);
    this.#stereo.attach(session);
    this.#record.attach(session, title);
    this.#controllers.attach(session);
    this.#timeline.attach(session.engine.world, !arranged);
    showRuns(session, this.#runs).catch((error) => this.#actions.fail('Could not show the replay', error));
    session.engine.on('late', () => this.#follow(session), { source: 'viewer', order: Number.MAX_VALUE });
    session.engine.reporter.listen(({ level }) => {
      this.#showWarningCount();
      if (level === 'error' && !this.#panels.isOpenFor(this.#warningButton)) this.#warningButton.click();
    });
    this.#showWarningCount();
  }

  retitle(title: string): void {
    this.#title.textContent = title;
    document.title = `${title} – Cyclorama`;
  }

  #showWarningCount(): void {
    this.#warningCount.textContent = count(this.#warnings.length);
    this.#toolbar.refresh();
  }

  /** Runs each frame, so it touches the page only on a change. */
  #follow(session: Session): void {
    const { pivot, navigator, usualSpeed, selection, play } = session;
    const { speed } = navigator;
    const control = play.walking ? 'walk' : play.active ? 'scene' : 'viewer';
    if (control !== this.#shownControl) {
      document.body.dataset.control = this.#shownControl = control;
      this.#change({});
      this.#toolbar.refresh();
    }
    this.#hud.follow(session);
    this.#headsets.follow();
    this.#debug.follow();
    this.#stereo.follow();
    this.#room?.follow(this.#toolbar);
    this.#sound.follow(session.engine, this.#toolbar);
    this.#devices.follow(session, this.#toolbar);
    this.#touch.follow(session, this.#toolbar);
    this.#part.show(selection.hit, (mark) => session.marks.has(selection.part, mark));
    this.#timeline.follow();
    if (this.slides.follow(session)) this.#toolbar.refresh();
    if (this.pivot.hidden !== !pivot) this.pivot.hidden = !pivot;
    if (pivot) Object.assign(this.pivot.style, { left: `${pivot.left}px`, top: `${pivot.top}px` });
    if (speed === this.#shownSpeed) return;
    this.#shownSpeed = speed;
    this.#slider.valueAsNumber = Math.log(speed / usualSpeed) / Math.log(SPEED_RANGE);
    this.#speedText.textContent = `${lengths(speed)}/s`;
    this.#slider.setAttribute('aria-valuetext', this.#speedText.textContent);
  }
}
