// Heartbeats, reservations and shares, answer by answer against the slow reference.
import assert from "node:assert/strict";
import { Resources } from "../../src/index.js";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { checkTask } from "../support/master.js";
import { MENU, optionsOf, QUEUES, randomSettings, World } from "./scheduler-world.js";

class Mirrored extends World {
  heartbeat(agent) {
    const offered = this.scheduler.available(agent.id);
    const containers = this.scheduler.heartbeat(agent.id, this.reuse);
    const tasks = this.slow.heartbeat(agent);
    assert.deepEqual(
      containers.map(({ appId, agentId }) => [appId, agentId]),
      tasks.map(({ app }) => [app.id, agent.id]),
    );
    containers.forEach((container, i) => {
      assert.equal(container.demand, tasks[i].wish.demand);
      same(container.resources, tasks[i].resources);
      checkTask(container.resources, offered);
      offered.subtract(container.resources.nonShared());
      tasks[i].container = container;
    });
    const held = this.slow.tasks.filter((task) => task.agent === agent);
    assert.deepEqual(
      this.scheduler.containers(agent.id),
      held.map(({ container }) => container),
    );
    return containers.length;
  }

  /** Once heartbeats assign no more, no request fits what is free and not needed by a reservation. */
  settle() {
    const { slow, scheduler } = this;
    while (slow.agents.reduce((count, agent) => count + this.heartbeat(agent), 0) > 0);
    for (const app of slow.apps) {
      for (const request of app.requests) {
        assert.ok(!slow.agents.some((agent) => slow.taskFor(request, agent, slow.roomOn(agent))), "nothing idles");
      }
      const reasons = scheduler.explain(app.id);
      const total = [...reasons.values()].reduce((a, b) => a + b, 0);
      const agentCount = slow.agents.length + slow.emptyAgentCount;
      assert.ok(app.requests.length > 0 ? total >= agentCount : total === 0, "each agent has a reason");
      const keptFrom = slow.agents.filter((agent) => app.requests[0] && slow.taskFor(app.requests[0], agent));
      assert.ok((reasons.get("reserved") ?? 0) >= keptFrom.length, "where it would fit, the reason is a reservation");
    }
  }

  restart() {
    const { agents, apps, tasks } = this.slow;
    const heldOn = (agent) => Resources.sum(tasks.flatMap((task) => (task.agent === agent ? task.resources : [])));
    // What a total no longer has would be matched by name, which the reference does not do.
    if (!agents.every((agent) => agent.total.contains(heldOn(agent).plus(agent.used ?? "")))) return;
    const scheduler = (this.scheduler = this.newScheduler());
    for (const agent of agents) {
      scheduler.addAgent(agent.id, agent.total, optionsOf(agent));
      agent.reservation = undefined;
    }
    for (const app of apps) {
      scheduler.addApp(app.id, app.queue);
      for (const { wish, count } of app.requests.splice(0)) {
        scheduler.request(app.id, wish.demand, count);
        this.slow.request(app, wish, count);
      }
    }
    for (const task of tasks) task.container = scheduler.restore(task.container);
  }

  check() {
    const { scheduler, slow, random } = this;
    for (const { id, reservation } of slow.agents) {
      const { appId, demand } = scheduler.reservedFor(id) ?? {};
      assert.equal(appId, reservation?.count > 0 ? reservation.app.id : undefined);
      if (appId) assert.equal(demand, reservation.wish.demand);
    }
    const path = random.pick(QUEUES);
    const isSteady = random.chance(0.5);
    assert.deepEqual(scheduler.usage(path).toJSON(), slow.usageOf(slow.appsIn(path)));
    const [share, exact] = [scheduler[isSteady ? "steadyShare" : "fairShare"](path), slow.divideDownTo(path, isSteady)];
    for (const name in { ...exact, ...share.toJSON() }) {
      assert.ok(Math.abs(share.get(name) - (exact[name] ?? 0)) <= 0.000501, `${path}: ${share}, ${exact[name]}`);
    }
  }
}

export function simulateFairScheduler(random, steps) {
  const options = {
    maxAssign: random.pick([1, 3, undefined]),
    reservation: random.pick([undefined, { agents: 0.02 }, { agents: 0.5 }, false]),
  };
  const world = new Mirrored(random, options, randomSettings);
  const menu = [...MENU, "restart", "settle", "settle"];
  for (let step = 0; step < steps; step++) {
    disturb(random);
    world.act(menu);
    world.check();
  }
}
