"""The original library's Keras losses are not offered."""

from fairkl._not_offered import refuse

refuse(__name__)
