"""Every meaning of bias, on your own table and model. docs/audit-method.md maps the modules."""

from biaslab.audit.report import Report
from biaslab.audit.run import audit

__all__ = ["Report", "audit"]
