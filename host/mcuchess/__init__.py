"""The PC side of MCU Chess: terminal, link, simulator and trainers."""
