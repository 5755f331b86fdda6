"""Discord's rate limits. MockDiscord has them as `.limits`.

    limits.sizes["create_message"] = (2, 0.75)         # 2 requests in 0.75 s, for each channel
    limits.refuse("create_message", 0.35)              # the next such request gets 429
    limits.refuse("create_message", 0.35, "global")    # and so does every other for that long

To repeat a request before its `retry_after` has passed is a violation.
"""

import hashlib
import math
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from mock_discord_rules import answer
from mock_site import require

ROOMY = (1000, 1.0)
CLOCK_ERROR = 0.05  # by which a client's timer may be early


@dataclass
class Bucket:
    size: int
    left: int
    resets_at: float
    retry_at: float = 0  # what a 429 has told the client


def seconds_until(moment):
    return math.ceil(max(moment - time.monotonic(), 0.001) * 1000) / 1000


class Limits:
    def __init__(self):
        self.sizes = {}
        self.refused = []  # the route and the scope of each 429
        self.global_until = 0
        self._buckets = {}
        self._planned = defaultdict(deque)

    def refuse(self, route, retry_after, scope="user"):
        """`scope` is "user", "shared" or "global"."""
        self._planned[route].append((retry_after, scope))

    def admit(self, route, resource, is_bound_globally):
        """Counts a request. Gives the 429 that it gets, or None."""
        now = time.monotonic()
        bucket = self._buckets.get((route, resource))
        if bucket:
            early = bucket.retry_at - now
            require(early < CLOCK_ERROR, f"repeated {early:.3f} s before retry_after had passed")
        if not bucket or bucket.resets_at - now < CLOCK_ERROR:
            size, window = self.sizes.get(route, ROOMY)
            bucket = self._buckets[route, resource] = Bucket(size, size, now + window)
        if is_bound_globally and self.global_until - now >= CLOCK_ERROR:
            return self._refusal(route, resource, self.global_until, "global")
        if self._planned[route]:
            retry_after, scope = self._planned[route].popleft()
            if scope == "global":
                self.global_until = now + retry_after
            elif scope == "user":
                bucket.left, bucket.resets_at = 0, now + retry_after
            return self._refusal(route, resource, now + retry_after, scope)
        if not bucket.left:
            return self._refusal(route, resource, bucket.resets_at, "user")
        bucket.left -= 1
        return None

    def headers(self, route, resource):
        bucket = self._buckets[route, resource]
        reset_after = seconds_until(bucket.resets_at)
        return {
            "X-RateLimit-Limit": bucket.size,
            "X-RateLimit-Remaining": bucket.left,
            "X-RateLimit-Reset": f"{time.time() + reset_after:.3f}",
            "X-RateLimit-Reset-After": f"{reset_after:.3f}",
            "X-RateLimit-Bucket": hashlib.sha256(route.encode()).hexdigest()[:32],
        }

    def _refusal(self, route, resource, retry_at, scope):
        self.refused.append((route, scope))
        self._buckets[route, resource].retry_at = retry_at
        wait = seconds_until(retry_at)
        is_global = scope == "global"
        body = {"message": "You are being rate limited.", "code": 0}
        response = answer(body | {"retry_after": wait, "global": is_global}, 429)
        response.headers |= {"Retry-After": math.ceil(wait), "X-RateLimit-Scope": scope}
        response.headers |= (
            {"X-RateLimit-Global": "true"} if is_global else self.headers(route, resource)
        )
        return response
