/* Bare metal or which hypervisor, and whether it is EC2. Nothing here asks the network. */
#include "host/probe.h"

#include <cpuid.h>
#include <stdlib.h>
#include <string.h>

#define HYPERVISOR_BIT (1U << 31)
#define HYPERVISOR_LEAF 0x40000000U
#define AMAZON "Amazon EC2"

struct firmware {
	char *vendor, *product, *bios_vendor, *bios_version, *product_version;
	char *xen_type, *xen_uuid; /* the UUID is only looked at, never recorded */
};

static char *read_dmi(const char *root, const char *name)
{
	char *text = sysroot_read(root, "/sys/class/dmi/id/%s", name);

	return text ? text : sysroot_read(root, "/sys/devices/virtual/dmi/id/%s", name);
}

static void firmware_read(struct firmware *firmware, const char *root)
{
	firmware->vendor = read_dmi(root, "sys_vendor");
	firmware->product = read_dmi(root, "product_name");
	firmware->bios_vendor = read_dmi(root, "bios_vendor");
	firmware->bios_version = read_dmi(root, "bios_version");
	firmware->product_version = read_dmi(root, "product_version");
	firmware->xen_type = sysroot_read(root, "/sys/hypervisor/type");
	firmware->xen_uuid = sysroot_read(root, "/sys/hypervisor/uuid");
}

static void firmware_free(struct firmware *firmware)
{
	free(firmware->vendor);
	free(firmware->product);
	free(firmware->bios_vendor);
	free(firmware->bios_version);
	free(firmware->product_version);
	free(firmware->xen_type);
	free(firmware->xen_uuid);
}

static bool is_amazon_version(const char *version)
{
	return version && text_is(strrchr(version, '.'), ".amazon");
}

static bool is_nitro(const struct firmware *firmware)
{
	return text_is(firmware->vendor, AMAZON) || text_is(firmware->bios_vendor, AMAZON);
}

static bool is_ec2_metal(const struct firmware *firmware)
{
	return is_nitro(firmware) && firmware->product && strstr(firmware->product, ".metal");
}

/* One random UUID in 4096 begins with "ec2", so it counts only where DMI says nothing. */
static bool is_ec2_xen(const struct firmware *firmware)
{
	if (firmware->bios_version || firmware->product_version)
		return is_amazon_version(firmware->bios_version) ||
		       is_amazon_version(firmware->product_version);
	return firmware->xen_uuid && !strncasecmp(firmware->xen_uuid, "ec2", 3);
}

static bool cpuid_says_guest(void)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	return ecx & HYPERVISOR_BIT;
}

static const char *hypervisor_at_leaf(unsigned int leaf)
{
	static const char *const signatures[][2] = {
		{ "KVMKVMKVM", "kvm" },		  { "Linux KVM Hv", "kvm" },
		{ "TCGTCGTCGTCG", "tcg" },	  { "XenVMMXenVMM", "xen" },
		{ "Microsoft Hv", "hyperv" },	  { "VMwareVMware", "vmware" },
		{ "VBoxVBoxVBox", "virtualbox" }, { "bhyve bhyve ", "bhyve" },
		{ " lrpepyh  vr", "parallels" },  { "ACRNACRNACRN", "acrn" },
	};
	unsigned int eax, signature[4] = { 0 };

	__cpuid(leaf, eax, signature[0], signature[1], signature[2]);
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++)
		if (text_is((const char *)signature, signatures[i][0]))
			return signatures[i][1];
	return NULL;
}

/* KVM and Xen move up by 0x100 when they also offer Hyper-V's interface. */
static const char *hypervisor_from_cpuid(void)
{
	const char *name = hypervisor_at_leaf(HYPERVISOR_LEAF + 0x100);

	return name ? name : hypervisor_at_leaf(HYPERVISOR_LEAF);
}

static const char *hypervisor_from_files(const struct probe *probe, const struct firmware *firmware)
{
	AUTO_FREE char *clocks =
		sysroot_read(probe->root, SYS_CLOCKSOURCE "/available_clocksource");
	const bool kvm_clock =
		text_lists(clocks, "kvm-clock") ||
		text_is(json_text_at(probe->host, "kernel.clocksource"), "kvm-clock");

	if (text_is(firmware->vendor, "Xen") || firmware->xen_uuid)
		return "xen";
	if (text_is(firmware->vendor, "innotek GmbH"))
		return "virtualbox";
	if (text_starts(json_text_at(probe->host, "cpu.name"), "QEMU TCG"))
		return "tcg";
	if (kvm_clock || (is_nitro(firmware) && (firmware->product || probe->flags)))
		return "kvm";
	if (text_starts(firmware->vendor, "VMware"))
		return "vmware";
	if (text_is(firmware->vendor, "Microsoft Corporation") &&
	    text_is(firmware->product, "Virtual Machine"))
		return "hyperv";
	/* Its tables are the same whichever accelerator runs the guest. */
	return text_is(firmware->vendor, "QEMU") ? "qemu" : NULL;
}

static void set_hypervisor(json_t *platform, const struct probe *probe,
			   const struct firmware *firmware)
{
	const bool flag_known = !probe->root || probe->flags;
	const bool flagged =
		probe->root ? text_lists(probe->flags, "hypervisor") : cpuid_says_guest();
	const bool metal = is_ec2_metal(firmware) && !flagged;
	const char *name = text_is(firmware->xen_type, "xen") ? "xen" : NULL;

	if (!name && !probe->root && flagged)
		name = hypervisor_from_cpuid();
	/* A guest can have its flag hidden, so the files are asked even without it. */
	if (!name && !metal)
		name = hypervisor_from_files(probe, firmware);
	json_object_set_new(platform, "bare_metal",
			    boolean_if(name || metal || flag_known, !name && !flagged));
	json_set_text(platform, "hypervisor", name);
}

json_t *describe_platform(const struct probe *probe)
{
	json_t *platform = json_object();
	struct firmware firmware;

	firmware_read(&firmware, probe->root);
	set_hypervisor(platform, probe, &firmware);
	json_set_text(platform, "cloud",
		      is_nitro(&firmware) || is_ec2_xen(&firmware) ? "ec2" : NULL);
	json_set_text(platform, "instance_type", is_nitro(&firmware) ? firmware.product : NULL);
	firmware_free(&firmware);
	return platform;
}
