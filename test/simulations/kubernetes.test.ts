import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";
import { simulateKubernetes } from "./kubernetes.js";

describe("a Kubernetes cluster in a seeded simulation", (test) => {
  test("answers as a fresh read does, and its plans replay", () =>
    forSeeds(15, (random) => simulateKubernetes(random, 300)));
});
