import { CycloramaError } from '../../core/errors.ts';
import { invalid } from '../../core/fields.ts';
import { unknownKey } from '../../core/schema.ts';
import { net, type Observed } from '../plugin.ts';
import { Net } from '../service.ts';
import { type Identity, Session } from './session.ts';
import { overHttp, type Transport } from './transport.ts';

export interface JoinOptions {
  /** What others see. */
  name?: string;
  /** The secret of a role. Unless given, it is the one in the link. */
  key?: string;
  /** From an earlier `session.identity`. */
  identity?: Identity;
  /** False keeps none of the room's models for the next visit. */
  cache?: boolean;
}

const KEYS = ['name', 'key', 'identity', 'cache'];
const PLUGIN = 'net session';

/**
 * Makes the engine's world a copy of a room's, beside any nodes of its own. It resolves once the room's nodes are there;
 * `engine.ready()` also waits for their geometry and images. `room` is a link to the room's page.
 */
export async function join(
  engine: Observed,
  room: string | URL | Transport,
  options: JoinOptions = {},
): Promise<Session> {
  for (const key in options) if (!KEYS.includes(key)) throw unknownKey('join options', key, KEYS);
  const isLink = typeof room === 'string' || room instanceof URL;
  const link = isLink ? URL.parse(room, globalThis.location?.href) : null;
  if (isLink && !/^https?:$/.test(link?.protocol ?? '')) throw invalid('join', "a room's http: or https: link", room);
  const {
    name = '',
    identity,
    cache = true,
    key = new URLSearchParams(link?.hash.slice(1)).get('key') ?? '',
  } = options;
  const transport = link
    ? await overHttp(new URL(link.pathname.replace(/\/?$/, '/'), link), cache)
    : (room as Transport);
  if (!engine.plugins.includes('net')) await engine.use(net());
  const present = engine.get(Net).backend;
  if (present.side === 'server' || (present instanceof Session && present.state !== 'ended'))
    throw new CycloramaError('already-joined', 'this engine is in a room already', { remedy: 'Leave that one first.' });
  if (present instanceof Session) {
    for (const node of present.sharedNodes) if (node.alive) node.destroy();
    engine.remove(PLUGIN);
  } else present.dispose?.();

  let session!: Session;
  await engine.use({
    name: PLUGIN,
    needs: ['net'],
    setup(context) {
      session = new Session(context, transport, { key, name, identity });
    },
  });
  if (session.state === 'joining') await new Promise((resolve) => session.onState(resolve));
  if (session.state !== 'ended') return session;
  if (!engine.disposed) engine.remove(PLUGIN);
  const { code = 'no-server', message = 'the server cannot be reached' } = session.farewell ?? {};
  throw new CycloramaError(code, message, {
    remedy: session.farewell ? 'Ask the host.' : 'Check the address, and that it is running.',
  });
}
