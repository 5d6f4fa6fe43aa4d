"""Feature maps to fit once, serve and save, and the statistics that they approximate in linear time."""

from fairkl.features.feature_map import FeatureMap
from fairkl.features.statistics import MeanEmbedding, approximate_cka, approximate_hsic, approximate_mmd
from fairkl.features.transformers import FourierFeatures, NystromFeatures, SignFeatures, StructuredFeatures

__all__ = [
    "FeatureMap",
    "FourierFeatures",
    "MeanEmbedding",
    "NystromFeatures",
    "SignFeatures",
    "StructuredFeatures",
    "approximate_cka",
    "approximate_hsic",
    "approximate_mmd",
]
