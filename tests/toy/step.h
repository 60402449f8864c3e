#pragma once

__attribute__((always_inline)) static inline void step(void)
{
	__asm__ volatile("hlt");
}
