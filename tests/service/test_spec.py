"""schemathesis against the server's own OpenAPI document."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode, checks
from service.serving import serving

from stackpool.service.limits import WorkLimits


@pytest.mark.parametrize("mode", GenerationMode)
def test_no_request_breaks_the_server_or_the_spec(mode):
    checks.load_all_checks()
    names = [f"{part}_conformance" for part in ("status_code", "content_type", "response_schema")]
    chosen = [checks.not_a_server_error, *checks.CHECKS.get_by_names(names)]

    def check(case):
        case.call_and_validate(checks=chosen, timeout=300)

    # A generated body can be a new deck, whose solving would cost minutes and test nothing here.
    with serving(limits=WorkLimits(slow_seconds=0.05)) as server:
        spec = schemathesis.openapi.from_url(f"{server.base_url}/openapi.json")
        operations = [result.ok() for result in spec.get_all_operations()]
        assert len(operations) == 12
        for operation in operations:
            if operation.path != "/health" or mode == GenerationMode.POSITIVE:
                examples = settings(max_examples=15, suppress_health_check=list(HealthCheck))
                examples(given(operation.as_strategy(generation_mode=mode))(check))()
