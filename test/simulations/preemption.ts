// The promises of `preempt`, checked after every step. Which agent it picks is its own affair, so the reference takes
// the heartbeats as they come, and checks only that they are allowed.
import assert from "node:assert/strict";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { checkTask } from "../support/master.js";
import { isUnder, parentOf, pathsDownTo } from "../support/slow-scheduler.js";
import { MENU, plainWish, QUEUES, randomSettings, World } from "./scheduler-world.js";

function preemptingSettings(random, path) {
  return {
    ...randomSettings(random, path),
    ...(random.chance(0.6) && { max: {} }),
    minSeconds: random.pick([undefined, 0, 3, 3, Infinity]),
    fairSeconds: random.pick([undefined, 0, 0, 5, Infinity]),
    fairThreshold: random.pick([undefined, 0.8, 1]),
    preemptable: random.pick([undefined, undefined, undefined, true, true, false]),
  };
}

class Preempting extends World {
  /** By path, since when it has been below with requests. */
  since = { min: {}, fair: {} };
  everNamed = 0;

  heartbeat(agent) {
    const offered = this.scheduler.available(agent.id);
    const [container] = this.scheduler.heartbeat(agent.id, this.reuse);
    if (!container) return undefined;
    const app = this.slow.apps.find(({ id }) => id === container.appId);
    const request = app.requests.find(({ wish }) => wish.demand === container.demand);
    // What is held back for others may have been the first choice.
    const task = Object.assign(this.slow.serve(request, agent, container.resources), { container });
    same(container.resources, task.resources);
    assert.ok(offered.contains(container.resources));
    checkTask(container.resources, offered);
    this.review();
    return task;
  }

  /** The cluster falls idle, a new app takes all that it can, and then others come. */
  flood() {
    for (const app of this.slow.apps) this.removeApp(undefined, app);
    this.arrive(40);
    for (const agent of this.slow.agents) while (this.heartbeat(agent));
    this.arrive(3);
    this.arrive(3);
  }

  arrive(count) {
    this.addApp();
    if (this.slow.lacksMem()) this.giveMem();
    this.slow.shares.clear();
    this.review();
    const [app, wish] = [this.slow.apps.at(-1), this.random.pick(this.wishes.slice(-4))];
    this.scheduler.request(app.id, wish.demand, count);
    this.slow.request(app, wish, count);
    this.review();
  }

  finish(task) {
    super.finish(task);
    this.review();
  }

  /** Which of its two entitlements the queue lacks, of those that it may preempt for. */
  lacks(path) {
    const { slow } = this;
    const min = slow.inherited(path, "minSeconds") < Infinity && slow.minOf(path).isBelow;
    return {
      min,
      fair:
        slow.inherited(path, "fairSeconds") < Infinity &&
        slow.isBelowShare(path, slow.inherited(path, "fairThreshold")),
    };
  }

  review() {
    for (const path of QUEUES) {
      const lacks = this.slow.appsIn(path).some(({ requests }) => requests.length > 0) ? this.lacks(path) : {};
      for (const kind in this.since) {
        this.since[kind][path] = lacks[kind] ? (this.since[kind][path] ?? this.clock.seconds) : undefined;
      }
    }
  }

  isOverdue(kind, path) {
    return this.clock.seconds - this.since[kind][path] >= this.slow.inherited(path, `${kind}Seconds`);
  }

  /** The starved queues around the request's app that it would do some good. */
  owing({ app, wish }) {
    const { slow } = this;
    const gives = (names) => names.some((name) => wish.amounts[name]);
    const shared = (path) => (slow.policyOf(parentOf(path)) === "drf" ? Object.keys(slow.totals()) : ["mem"]);
    return pathsDownTo(app.queue).filter(
      (path) =>
        (this.isOverdue("min", path) && gives(slow.minOf(path).names)) ||
        (this.isOverdue("fair", path) && gives(shared(path))),
    );
  }

  /** Whether the queue is below its `min`, and the task would count toward it. */
  isShielded(task, path) {
    const { names, isBelow } = this.slow.minOf(path);
    return isBelow && names.some((name) => task.quantities[name]);
  }

  /** Returns the tasks named. */
  preempt() {
    const { slow, scheduler } = this;
    const named = scheduler.preempt().map((container) => {
      const task = slow.tasks.find((each) => each.container === container);
      assert.ok(!task.isNamed, "none is named twice");
      assert.ok(slow.inherited(task.app.queue, "preemptable"), "its queue is preemptable");
      task.isNamed = true;
      return task;
    });
    const doomed = slow.tasks.filter(({ isNamed }) => isNamed);
    const owed = slow.apps.flatMap(({ requests }) => requests).flatMap((request) => this.owing(request));
    const isForMin = owed.some((path) => this.isOverdue("min", path));
    for (const task of named) {
      const { queue } = task.app;
      assert.ok(!slow.without(doomed, () => this.isShielded(task, queue)), "its queue keeps its min");
      assert.ok(isForMin || !slow.without(doomed, () => slow.isBelowShare(queue)), "its queue keeps its fair share");
      assert.ok(this.hadPromises || owed.some((path) => !isUnder(task.app, path)), "another queue is starved");
    }
    this.everNamed += named.length;
    return named;
  }

  /** Stops every victim, and lets each agent keep its promises. Returns what they assign. */
  playOut() {
    for (const task of this.slow.tasks.filter(({ isNamed }) => isNamed)) this.finish(task);
    const tasks = [];
    for (const agent of this.slow.agents) {
      for (let promise; (promise = this.scheduler.reservedFor(agent.id));) {
        const task = this.heartbeat(agent);
        if (this.hadPromises) continue;
        assert.equal(task?.app.id, promise.appId, "the room goes first to the app that it was made for");
        tasks.push(task);
      }
    }
    return tasks;
  }

  /** With no earlier promises and no reservations, all that a call decided shows in what then happens. */
  checkOutcome(named) {
    const { slow } = this;
    const made = this.playOut();
    const isCapped = ({ app }) => pathsDownTo(app.queue).some((path) => Object.keys(slow.queues[path].max).length > 0);
    const untouched = slow.agents.filter((agent) => !named.some((task) => task.agent === agent));
    for (const victim of named.filter((task) => !isCapped(task))) {
      assert.ok(!slow.freeOn(victim.agent).contains(victim.resources), "no victim was needless");
    }
    for (const task of made.filter((each) => !untouched.includes(each.agent) && !isCapped(each))) {
      if (made.filter(({ agent }) => agent === task.agent).length > 1) continue;
      const hasRoom = (agent) => slow.taskFor({ ...task, count: 1 }, agent);
      assert.ok(!untouched.some(hasRoom), "there was no free room");
    }
  }

  /** When it names nothing and promises nothing, no request that is owed has room, even with one container gone. */
  checkNothingLeft() {
    const { slow } = this;
    for (const request of slow.apps.flatMap(({ requests }) => requests)) {
      for (const path of this.owing(request)) {
        const isForMin =
          this.isOverdue("min", path) && slow.minOf(path).names.some((name) => request.wish.amounts[name]);
        const mayGo = (task) =>
          !isUnder(task.app, path) &&
          slow.inherited(task.app.queue, "preemptable") &&
          pathsDownTo(task.app.queue)
            .filter((each) => !pathsDownTo(path).includes(each))
            .every((each) => !this.isShielded(task, each) && (isForMin || !slow.isBelowShare(each)));
        const makesRoom = (task) => slow.without([task], () => mayGo(task) && slow.taskFor(request, task.agent));
        assert.ok(!slow.agents.some((agent) => slow.taskFor(request, agent)), "free room is promised");
        assert.ok(
          !slow.tasks.some((task) => task.wish.group !== request.wish.group && makesRoom(task)),
          "room is made",
        );
      }
    }
  }
}

/** Returns how many containers were named. */
export function simulatePreemption(random, steps) {
  const clock = { seconds: 0 };
  const reservation = random.pick([false, false, undefined]);
  const world = new Preempting(
    random,
    { maxAssign: 1, reservation, now: () => clock.seconds * 1000 },
    preemptingSettings,
  );
  world.clock = clock;
  world.wishes.push(...[0.5, 1, 2].map((cpus) => plainWish({ cpus, mem: 64 * cpus })));
  const menu = [...MENU.filter((action, i) => action !== "heartbeat" || i % 4 === 0), ...Array(4).fill("flood")];
  const isKept = ({ id }) => world.scheduler.reservedFor(id) !== undefined;
  for (let step = 0; step < steps; step++) {
    disturb(random);
    clock.seconds += random.below(2);
    world.act(menu);
    world.review();
    const { agents, tasks } = world.slow;
    world.hadPromises = reservation !== false || agents.some(isKept) || tasks.some(({ isNamed }) => isNamed);
    const named = world.preempt();
    if (world.hadPromises) {
      if (reservation === false && random.chance(0.3)) world.playOut();
    } else if (!agents.some(isKept)) world.checkNothingLeft();
    else if (random.chance(0.8)) world.checkOutcome(named);
  }
  return world.everNamed;
}
