"""The cross-classified model under NumPyro's NUTS. Reads y.npy (people, instances, levels) and writes draws.npz."""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions as dist


def model(y: jax.Array) -> None:
    people, instances, levels = y.shape
    mean = numpyro.sample("mean", dist.Normal(0, 100).expand([levels]))
    true, instance, error = (numpyro.sample(f"sd {name}", dist.HalfCauchy(3).expand([levels])) for name in "TIE")
    root = true[:, None] * numpyro.sample("root", dist.LKJCholesky(levels))
    z = numpyro.sample("z", dist.Normal().expand([people, 1, levels]))
    effect = numpyro.sample("effect", dist.Normal().expand([instances, levels]))
    numpyro.sample("y", dist.Normal(mean + z @ root.T + effect * instance, error), obs=y)
    for name, value in {"covariance": root @ root.T, "instance": instance**2, "error": error**2}.items():
        numpyro.deterministic(name, value)


if __name__ == "__main__":
    run = numpyro.infer.MCMC(
        numpyro.infer.NUTS(model), num_warmup=300, num_samples=500, num_chains=3, progress_bar=False
    )
    run.run(jax.random.key(0), jnp.asarray(np.load("y.npy")))
    draws = run.get_samples(group_by_chain=True)
    np.savez("draws.npz", **{name: draws[name] for name in ("mean", "covariance", "instance", "error")})
