// Opens the served scene again whenever its files change, from where the user was looking.
import { teleport } from '../index.ts';
import { sectorOf } from '../scene/sectors.ts';
import { keepStates, reloadScripts } from './served-scripts.ts';
import type { Session } from './session.ts';
import type { Manifest, Point, Revision } from './stage/manifest.ts';
import type { Viewer } from './viewer.ts';
import type { Foothold } from './walk/foothold.ts';

/** Where the view waits while the page itself reloads. */
const STORAGE_KEY = 'cyclorama:view';

/** Nodes go by their ids, which are the same at each load. */
interface View {
  /** The scene's own camera, if one is in use. */
  camera?: string;
  sector?: string;
  position: Point;
  angles: { yaw: number; pitch: number; fov: number; focus: number };
  speed: number;
  /** While the user walks. */
  foothold?: Foothold;
}

function viewOf({ engine, stage, navigator, play }: Session): View {
  stage.follow();
  const { camera } = engine.observer;
  const { position, yaw, pitch, fov, focus } = stage.pose;
  return {
    camera: camera === stage.camera ? undefined : camera?.id,
    sector: sectorOf(stage.camera)?.id,
    position: position.toArray(),
    angles: { yaw, pitch, fov, focus },
    speed: navigator.speed,
    foothold: play.foothold,
  };
}

function resume(session: Session, view: View): void {
  lookFrom(session, view);
  if (view.foothold) session.walk(0, view.foothold).catch((error) => session.engine.reporter.error(error, 'viewer'));
}

function lookFrom(session: Session, view: View): void {
  const { stage, engine, navigator } = session;
  navigator.speed = view.speed;
  const camera = stage.viewpoints.find(({ id }) => id === view.camera);
  if (camera) return void session.lookThrough(camera);
  session.lookThrough(stage.camera);
  Object.assign(stage.pose, view.angles).position.fromArray(view.position);
  teleport(stage.camera, { sector: (view.sector && engine.world.byId(view.sector)) || null });
  stage.apply();
}

/** Listens only while the page can be seen: a browser keeps just six connections to one server. */
function listen(onRevision: (revision: Revision) => void): void {
  let changes: EventSource | undefined;
  const connect = (): void => {
    changes?.close();
    changes = document.hidden ? undefined : new EventSource('changes');
    changes?.addEventListener('message', ({ data }) => onRevision(JSON.parse(data)));
  };
  document.addEventListener('visibilitychange', connect);
  connect();
}

/** Opens the served scene, now and after each change. The one on show stays until the next is ready. */
export function followChanges(viewer: Viewer, manifest: Manifest): void {
  const { title, scripts, scriptModules = [] } = manifest;
  let known = manifest.revision;
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null');
  let view: View | undefined = stored?.title === title ? stored.view : undefined;

  const open = (): void => {
    // The user may go on moving in the old scene while the new one loads.
    const old = viewer.session;
    const remember = (): void => {
      if (old) view = viewOf(old);
    };
    remember();
    const stop = old?.engine.on('late', remember, { source: 'viewer' });
    const opened = viewer.openServed((session) => {
      sessionStorage.removeItem(STORAGE_KEY);
      if (view) resume(session, view);
    });
    void opened.finally(stop);
  };
  /** A page cannot forget a module, nor undo what a script has done to it. */
  const startAfresh = (): void => {
    if (viewer.session) view = viewOf(viewer.session);
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ title, view }));
    location.reload();
  };
  const show = ({ failure }: Revision, openAgain: () => void): void => {
    if (failure) viewer.fail(`Could not open ${title}`, [failure]);
    else openAgain();
  };

  show(known, () => void viewer.start(open));
  listen((revision) => {
    const isRestarted = revision.run !== known.run;
    const [before, engine] = [known, viewer.session?.engine];
    known = revision;
    if (viewer.showsDropped || document.body.dataset.state === 'asking') return;
    if (!isRestarted && revision.count === before.count) {
      if (revision.edits === before.edits) return;
      // A scene that is still opening, or has failed to, has no world to swap them into.
      if (engine && document.body.dataset.state !== 'loading') return void reloadScripts(engine, scriptModules);
    }
    const openAgain = (): void => {
      if (engine && !isRestarted && !revision.failure) keepStates(engine);
      // Another page's save may have made another file the scene.
      show(revision, isRestarted || revision.saver || scripts.length > 0 ? startAfresh : open);
    };
    if (!viewer.editing.holds(revision, openAgain)) openAgain();
  });
}
