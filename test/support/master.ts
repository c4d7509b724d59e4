// The rules by which a Mesos master refuses a task's resources, from its src/master/validation.cpp.
import assert from "node:assert/strict";
import { Resources } from "../../src/index.js";

const roleOf = (resource) => resource.reservations?.at(-1).role;

function checkDisk(resource) {
  const { persistence, volume, source } = resource.disk;
  if (!persistence) {
    assert.ok(!volume, "only a persistent volume is mounted");
    assert.ok(source, "disk info says something");
    return;
  }
  assert.ok(!resource.revocable, "a volume is not revocable");
  assert.ok(roleOf(resource), "a volume is reserved");
  assert.ok(volume && volume.host_path === undefined, "a volume has a container path, and no host path");
}

/**
 * Throws unless a master would launch a task with `taken`. Pass `offered`, what was free just before, if it is known.
 */
export function checkTask(taken, offered = taken) {
  const all = taken.toJSON();
  assert.equal(Resources.validate(all), undefined);
  assert.ok(offered.contains(taken), `${taken} is not within ${offered}`);
  assert.ok(Number.isInteger(taken.gpus() ?? 0), `${taken} has a fraction of a gpu`);

  const allocations = new Set(all.map((resource) => resource.allocation_info?.role));
  assert.ok(allocations.size <= 1, `${taken} is allocated to several roles`);
  const [allocation] = allocations;
  if (allocation) assert.ok(taken.allocatableTo(allocation).equals(taken), `${taken} has another role's reservation`);

  for (const resource of all) {
    const isLike = (other) => other.name !== resource.name || !other.revocable === !resource.revocable;
    assert.ok(all.every(isLike), `${taken} has both revocable and other ${resource.name}`);
    assert.ok(!resource.revocable || resource.reservations?.at(-1).type !== "DYNAMIC", "revocable and reserved");
    if (resource.disk) checkDisk(resource);
  }
  const ids = all.filter(({ disk }) => disk?.persistence).map((one) => `${roleOf(one)} ${one.disk.persistence.id}`);
  assert.equal(new Set(ids).size, ids.length, `${taken} has a persistence id twice`);
}
