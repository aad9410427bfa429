"""What is remembered beside the code: conversations and notes.

Hooks run this, so it imports next to nothing.
"""
