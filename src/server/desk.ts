import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import type { Transaction } from '../core/history.ts';
import { withEnclosed } from '../net/assets.ts';
import { type Answer, prefixOf, type Request } from '../net/messages.ts';
import type { Participant } from '../net/participant.ts';
import type { Patch } from '../net/patch.ts';
import { Net } from '../net/service.ts';
import { type Finding, parseValue, writeValue } from '../net/values.ts';
import { MOST_REQUESTS } from '../net/wire.ts';
import { vocabularyOf } from '../saving/world/vocabulary.ts';
import type { Catalogue } from './catalogue.ts';
import { Edits } from './edits.ts';
import type { Ledger } from './ledger.ts';
import type { Members } from './members.ts';
import type { Peer } from './peer.ts';
import { applyWrite } from './permissions.ts';

type Job = { peer: Peer; request: Request } | { change: () => void; resolve(): void; reject(error: unknown): void };

interface Done {
  readonly job: Job;
  undo?: Transaction;
  error?: unknown;
  answer?: Answer;
}

/** What a client sent that could not be used. It is their fault, and not the script's. */
class Unfit extends Error {}

function describe(error: unknown): Answer['error'] {
  const cause = error instanceof Unfit ? error.cause : error;
  const isTold = cause instanceof CycloramaError && (error instanceof Unfit || /^(refused|store-)/.test(cause.code));
  if (isTold)
    return { code: cause.code, problem: [cause.place, cause.problem].filter(Boolean).join(': '), remedy: cause.remedy };
  return error instanceof Unfit
    ? { code: 'invalid-value', problem: 'it holds a value that is not valid', remedy: 'Nothing has changed.' }
    : {
        code: 'failed',
        problem: "the server's script failed",
        remedy: "Nothing has changed. The server's log says why.",
      };
}

function theirs<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new Unfit('', { cause });
  }
}

/** Carries out transactions, one after another. All that came in one tick are stored in one commit. */
export class Desk {
  /** Throws if the room may not now carry out a command, or with no name a transaction. */
  check: (command?: string) => void = () => {};
  readonly #engine: CoreEngine;
  readonly #parts: { catalogue: Catalogue; ledger: Ledger; members: Members };
  readonly #finding: Finding;
  readonly #edits: Edits;
  #jobs: Job[] = [];

  constructor(engine: CoreEngine, parts: { catalogue: Catalogue; ledger: Ledger; members: Members }) {
    this.#engine = engine;
    this.#parts = parts;
    this.#edits = new Edits(engine);
    this.#finding = { node: (id) => engine.world.byId(id), asset: (id) => parts.catalogue.find(id) };
  }

  get finding(): Finding {
    return this.#finding;
  }

  get isBusy(): boolean {
    return this.#jobs.length > 0;
  }

  ask(peer: Peer, request: Request): void {
    this.#jobs.push({ peer, request });
  }

  transaction(change: () => void): Promise<void> {
    return new Promise((resolve, reject) => this.#jobs.push({ change, resolve, reject }));
  }

  #attempt(job: Job, work: () => unknown): Done {
    try {
      this.check('peer' in job ? job.request.command : undefined);
      return { job, undo: this.#engine.world.transaction(work) };
    } catch (error) {
      return { job, error };
    }
  }

  #serve(job: Extract<Job, { peer: Peer }>): Done {
    const { peer, request } = job;
    const { n, done: answered, command, step, value, assets = [] } = request;
    const { members, catalogue } = this.#parts;
    const [net, sender] = [this.#engine.get(Net), peer.person as Participant];
    const prefix = prefixOf(sender.id, peer.hello?.session ?? '');
    const account = members.accountOf(prefix);
    if (n <= account.last) {
      const lost = {
        code: 'no-answer',
        problem: 'its answer is no longer known',
        remedy: 'It may or may not have been carried out.',
      };
      return { job, answer: account.answers.find((one) => one.n === n) ?? { n, error: lost } };
    }
    const [writer, answer] = [{ sender, prefix, spawned: account.spawned }, { n } as Answer];
    const done = this.#attempt(job, () => {
      if (command === undefined) {
        const write = (): void =>
          this.#engine.world.withOrigin(sender.id, () =>
            theirs(() => applyWrite(this.#engine, value as Patch, writer, this.#finding)),
          );
        if (step && sender.role === 'host') this.#edits.keep(sender, step, write);
        else write();
        return;
      }
      const result = net.carryOut(command, sender, ({ payload }) =>
        theirs(() =>
          parseValue(payload, value, withEnclosed(assets, vocabularyOf(this.#engine), this.#finding), command),
        ),
      );
      const [form, naming] = [net.handlers.get(command)?.type.result, catalogue.enclosure()];
      if (form) Object.assign(answer, { result: writeValue(form, result, naming), assets: naming.records });
    });
    if (!done.undo) answer.error = describe(done.error);
    if (answer.error?.code === 'failed') this.#engine.reporter.error(done.error, `the command "${command}"`);
    const answers = [...account.answers.filter((one) => one.n > answered), answer].slice(-MOST_REQUESTS);
    members.setAccount(prefix, { last: n, spawned: writer.spawned, answers });
    return { ...done, answer };
  }

  /** Runs all that wait, and stores what they changed. If that fails, it undoes them. Returns what tells each its outcome. */
  async work(stored: (milliseconds: number, error?: unknown) => void): Promise<() => Map<Peer, Answer[]>> {
    const { ledger } = this.#parts;
    const dropEvents = this.#engine.world.events.mark();
    // One whose connection has gone will be sent again, if its client comes back.
    const jobs = this.#jobs.splice(0).filter((job) => !('peer' in job) || !job.peer.closed);
    const outcomes = jobs.map((job) => ('peer' in job ? this.#serve(job) : this.#attempt(job, job.change)));
    const start = performance.now();
    // One that finds all as it wants it vouches for what was written before, outside any transaction. Chat and the like do not.
    const vouches = jobs.some((job) => !('peer' in job) || !job.request.command?.startsWith('net.'));
    try {
      if (ledger.collect(true) || ledger.isUrgent || (vouches && ledger.isBehind)) {
        await ledger.commit(false);
        stored(performance.now() - start);
      }
    } catch (error) {
      stored(performance.now() - start, error);
      dropEvents();
      for (const outcome of outcomes.toReversed()) {
        if (!outcome.undo) continue;
        outcome.undo.revert();
        outcome.error = error;
        if (outcome.answer) Object.assign(outcome.answer, { result: undefined, error: describe(error) });
        outcome.undo = undefined;
      }
    }
    return () => {
      const answers = new Map<Peer, Answer[]>();
      for (const { job, undo, error, answer } of outcomes) {
        if ('peer' in job) answers.set(job.peer, [...(answers.get(job.peer) ?? []), answer as Answer]);
        else if (undo) job.resolve();
        else job.reject(error);
      }
      return answers;
    };
  }

  /** For when the room has closed. */
  abandon(error: Error): void {
    for (const job of this.#jobs.splice(0)) if ('reject' in job) job.reject(error);
  }
}
