"""The Muon optimiser, in single precision. PyTorch's own uses bfloat16, which most CPUs emulate."""

import torch


class Muon(torch.optim.Optimizer):
    """Steps along the momentum, once Newton-Schulz iteration has evened out its singular values."""

    def __init__(self, matrices: list[torch.Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        """Update every matrix."""
        group = self.param_groups[0]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95)
            is_tall = matrix.shape[0] > matrix.shape[1]
            x = (direction.T if is_tall else direction) / (direction.norm() + 1e-7)
            for _ in range(5):
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            # This size makes a step about as long as AdamW's.
            size = 0.2 * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(x.T if is_tall else x, alpha=group["lr"] * size)
