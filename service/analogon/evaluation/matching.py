"""SHIM"""

from analogon.evaluation.measures import matching_form as matching_form
